/* `--frames` and `--live`: the steps in small runs, with a look at the outputs after each. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/kernel/request.h"
#include "app/live.h"

typedef struct slicing {
    cli *run;
    run_request *r;
    fm_kernel *kernel;
    fm_run_info *done;
    fm_array *spares[FM_MAX_ARRAYS];
    live_window window;
    double seconds; /* spent on steps */
} slicing;

/* Runs write to the spares, which then swap with the outputs. So those are always of a whole step.
 */
static fm_status step_on(slicing *s, int64_t steps, int64_t total)
{
    run_request *r = s->r;
    fm_run_info made = { sizeof made };
    fm_run_desc part = r->run;
    part.first_step = s->done->steps;
    part.steps = steps;
    part.timeout = r->run.timeout > 0 ? fmax(1e-6, r->run.timeout - s->seconds) : 0;
    part.info = &made;
    memcpy(part.outputs, s->spares, sizeof part.outputs);
    double start = fm_os_seconds();
    fm_status status = fm_kernel_run(s->kernel, &part);
    s->seconds += fm_os_seconds() - start;
    bool is_late = r->run.timeout > 0 && s->seconds > r->run.timeout && !made.reached_until &&
                   s->done->steps + steps < total;
    if (status == FM_E_TIMEOUT || (status == FM_OK && is_late))
        return FM_FAIL(FM_E_TIMEOUT, "%s reached its timeout of %g s after step %" PRId64,
                       r->kernel.name, r->run.timeout, s->done->steps);
    FM_TRY(status);

    memcpy(s->spares, r->run.outputs, sizeof part.outputs);
    memcpy(r->run.outputs, part.outputs, sizeof part.outputs);
    for (int i = 0; i < r->input_count; i++)
        for (int j = 0; r->kernel.inputs[i].fed_by && j < r->output_count; j++)
            if (strcmp(r->kernel.inputs[i].fed_by, r->outputs[j].name) == 0)
                r->run.inputs[i] = r->run.outputs[j];
    s->done->steps += made.steps;
    s->done->reached_until = made.reached_until;
    return FM_OK;
}

static int listen(void *user, const char *task, double done, double total)
{
    const slicing *s = user;
    (void)task, (void)total;
    if (s->run->live)
        return live_should_stop();
    double all = s->r->run.steps ? (double)s->r->run.steps : INT32_MAX;
    return cli_show_progress(s->run, "run", fmin(all, (double)s->done->steps + done), all);
}

static fm_status show(slicing *s, bool is_first, int64_t *next_steps)
{
    fm_subject *subject;
    if (is_first) {
        FM_TRY(
            fm_watch_arrays(s->r->kernel.outputs, s->r->run.outputs, s->r->output_count, &subject));
        FM_TRY(live_start(&s->window, s->run, subject));
    }
    return live_next(&s->window, s->done->steps, next_steps);
}

static fm_status run_slices(slicing *s)
{
    run_request *r = s->r;
    fm_run_info *done = s->done;
    int64_t total = r->run.steps ? r->run.steps : s->run->live || r->run.until ? INT32_MAX : 1;
    for (int i = 0; i < r->output_count; i++) {
        r->shape.type = r->outputs[i].type;
        FM_TRY(cli_upload(s->run, &r->shape, &s->spares[i]));
    }
    /* The first step comes before the window, since the outputs hold nothing until then. */
    for (int64_t wanted = s->run->live ? 1 : total;
         done->steps < total && !done->reached_until && !fm_process_should_stop();) {
        int64_t before = done->steps, steps = FM_MIN(wanted, total - before);
        if (r->frame_interval)
            steps = FM_MIN(steps, r->frame_interval - before % r->frame_interval);
        if (steps > 0)
            FM_TRY(step_on(s, steps, total));
        if (steps > 0 && r->frame_interval && done->steps % r->frame_interval == 0)
            FM_TRY(run_save_frame(s->run, r, done->steps));
        if (s->run->live)
            FM_TRY(show(s, before == 0, &wanted));
    }
    return done->steps < total && !done->reached_until ? FM_E_CANCELLED : FM_OK;
}

fm_status run_in_slices(cli *run, run_request *r, fm_kernel *kernel, fm_run_info *done)
{
    slicing s = { run, r, kernel, done };
    fm_set_progress(run->device, listen, &s);
    fm_status status = run_slices(&s);
    if (run->live)
        live_finish(&s.window);
    fm_set_progress(run->device, NULL, NULL);
    for (int i = 0; i < r->output_count; i++)
        fm_array_destroy(&s.spares[i]);
    return status;
}
