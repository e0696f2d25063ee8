#include "web/calls/simulation.h"

#include "compat/os.h"

fm_status web_scene(const web_call *call, const fm_json_place *options, const char *const *names,
                    const char **name, const char **json)
{
    int index = 0;
    *json = json_string_value(web_get(call, "json"));
    FM_TRY(*json ? FM_OK : fm_json_choice(options, "scene", names, &index));
    *name = *json ? NULL : names[index];
    return FM_OK;
}

static void release(web_simulation *s)
{
    fm_screen_free(&s->screen);
    s->kind->release(s);
    free(s);
}

fm_status web_create(web_call *call, const web_kind *kind)
{
    web_simulation *s = calloc(1, sizeof *s);
    if (!s)
        return FM_OUT_OF_MEMORY();
    s->kind = kind;
    fm_status status = kind->start(call, s, &s->subject);
    if (status == FM_OK)
        status = fm_screen_new(s->subject, &s->screen);
    if (status != FM_OK) {
        release(s);
        return status;
    }
    json_object_update_new(call->out, web_handle(s));
    return FM_OK;
}

/* Goes toward the step "until" for a slice of time, so that the worker can be told to stop. */
fm_status web_step(web_call *call)
{
    const double slice_seconds = 0.1;
    web_simulation *s = web_self(call);
    int64_t until = 0;
    FM_TRY(fm_json_whole(&call->in, "until", 0, &until));
    web_limit_time(slice_seconds);
    double end = fm_os_seconds() + slice_seconds;
    for (int64_t left; (left = until - s->kind->steps_done(s)) > 0 && fm_os_seconds() < end;) {
        fm_status status = s->kind->step(s, left);
        FM_TRY(status == FM_E_CANCELLED ? FM_OK : status);
        if (s->settled)
            break;
    }
    double steps = (double)s->kind->steps_done(s);
    call->out =
        json_pack("{sf sf sb}", "steps", steps, "time", steps * s->dt, "settled", s->settled);
    return FM_OK;
}

fm_status web_draw_simulation(web_call *call)
{
    web_simulation *s = web_self(call);
    int field = 0;
    FM_TRY(fm_json_choice(&call->in, "field", s->fields, &field));
    FM_TRY(fm_json_pair(&call->in, "camera", s->subject->orbit));
    FM_TRY(fm_json_number(&call->in, "zoom", 0.01, 100, &s->subject->zoom));
    double zoom = s->subject->zoom; /* it would narrow the scale of a field that has no camera */
    s->subject->zoom = fm_has_camera(s->subject, field) ? zoom : 1;
    fm_status status = web_draw(call, s->screen, field);
    s->subject->zoom = zoom;
    return status;
}

fm_status web_destroy(web_call *call)
{
    release(web_self(call));
    return FM_OK;
}
