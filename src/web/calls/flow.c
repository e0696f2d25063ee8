/* The build behind the wind tunnel, which the package fetches when a flow is first made. */
#include "jobs/lbm/unstable.h"
#include "web/calls/simulation.h"

static fm_status read_grid(const json_t *list, int *width, int *height, int *depth)
{
    int ndim;
    size_t shape[FM_MAX_AXES];
    FM_TRY(web_shape(list, &ndim, shape));
    if ((ndim != 2 && ndim != 3) || !shape[0] || !shape[1] || !shape[ndim - 1])
        return FM_FAIL(
            FM_E_ARGUMENT,
            "a flow and its obstacle have a shape of [rows, columns] or [slices, rows, columns]");
    *width = (int)shape[ndim - 1];
    *height = (int)shape[ndim - 2];
    *depth = ndim == 3 ? (int)shape[0] : 0;
    return FM_OK;
}

static fm_status read_obstacle(const fm_json_place *options, fm_flow_desc *desc)
{
    const json_t *obstacle = json_object_get(options->object, "obstacle"),
                 *body = json_object_get(options->object, "body");
    int up = 0;
    if (obstacle) {
        FM_TRY(read_grid(json_object_get(obstacle, "shape"), &desc->obstacle_width,
                         &desc->obstacle_height, &desc->obstacle_depth));
        FM_TRY(web_bytes(json_object_get(obstacle, "data"), &desc->obstacle));
    }
    if (body) {
        desc->body = json_string_value(json_object_get(body, "name"));
        if (!desc->body || fm_kind_of_file(desc->body) == FM_PICTURE_FILE)
            return FM_FAIL(FM_E_ARGUMENT, "a body's name must end in .stl or .dat");
        FM_TRY(web_bytes(json_object_get(body, "data"), &desc->body_bytes));
        if (!desc->body_bytes.bytes)
            return FM_FAIL(FM_E_ARGUMENT, "%s is empty", desc->body);
    }
    FM_TRY(fm_json_choice(options, "up", fm_up_names, &up));
    desc->up = fm_up_names[up];
    FM_TRY(fm_json_number(options, "yaw", -360, 360, &desc->yaw));
    return fm_json_number(options, "angle", -360, 360, &desc->angle);
}

static fm_status start(web_call *call, web_simulation *s, fm_subject **subject)
{
    static const char *const keys[] = { "scene",        "obstacle",    "body",     "up",     "yaw",
                                        "angle",        "shape",       "reynolds", "length", "area",
                                        "latticeSpeed", "smagorinsky", NULL };
    static const char *const scenes[] = { "tunnel", "cavity", "channel", "cylinder",
                                          "sphere", "porous", NULL };
    static const char *const fields[] = { "vortices", "speed", "vorticity", "pressure", NULL };
    fm_flow_desc desc = { sizeof desc };
    fm_json_place options;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(web_scene(call, &options, scenes, &desc.scene, &desc.json));
    FM_TRY(fm_json_number(&options, "reynolds", 1e-9, 1e9, &desc.reynolds));
    FM_TRY(fm_json_number(&options, "length", 1e-9, 1e5, &desc.length));
    FM_TRY(fm_json_number(&options, "area", 1e-9, 1e10, &desc.area));
    FM_TRY(fm_json_number(&options, "latticeSpeed", 1e-9, 1e3, &desc.lattice_speed));
    FM_TRY(fm_json_number(&options, "smagorinsky", 0, 1, &desc.smagorinsky));
    if (fm_json_has(&options, "shape"))
        FM_TRY(read_grid(json_object_get(options.object, "shape"), &desc.width, &desc.height,
                         &desc.depth));
    FM_TRY(read_obstacle(&options, &desc));
    FM_TRY(fm_flow_new(web_device, &s->flow, &desc));

    fm_flow_info info = { sizeof info };
    FM_TRY(fm_flow_get_info(s->flow, &info));
    const size_t shape[] = { (size_t)info.depth, (size_t)info.height, (size_t)info.width };
    s->dimensions = s->flow->scene.domain.dimensions;
    s->count = fm_cell_count(&s->flow->scene.domain);
    s->dt = info.dt;
    s->fields = fields + !fm_can_show_vortices(s->flow);
    call->out = json_pack("{so sf sf sf sf sf sf}", "shape",
                          web_shape_list(s->dimensions, shape + 3 - s->dimensions), "reynolds",
                          info.reynolds, "dx", info.dx, "lastStep", (double)info.last_step,
                          "length", info.length, "area", info.area, "blockage", info.blockage);
    return fm_flow_watch(s->flow, subject);
}

static int64_t steps_done(const web_simulation *s)
{
    return fm_lbm_steps_done(s->flow->lbm);
}

static fm_status step(web_simulation *s, int64_t most)
{
    fm_status status = fm_flow_step(s->flow, most);
    s->settled = s->flow->settled && !s->flow->scene.steps;
    return status;
}

static void release(web_simulation *s)
{
    fm_flow_destroy(&s->flow);
}

static fm_status new_flow(web_call *call)
{
    static const web_kind kind = { start, steps_done, step, release };
    return web_create(call, &kind);
}

static fm_status read_flow(web_call *call)
{
    static const char *const fields[] = { "velocity",  "density", "pressure", "speed",
                                          "vorticity", "solid",   NULL };
    int field = 0;
    fm_span room;
    FM_TRY(fm_json_require(&call->in, "field"));
    FM_TRY(fm_json_choice(&call->in, "field", fields, &field));
    const web_simulation *s = web_self(call);
    bool is_vector =
        field == FM_FLOW_VELOCITY || (field == FM_FLOW_VORTICITY && s->dimensions == 3);
    FM_TRY(
        web_room(call, sizeof(float) * s->count * (size_t)(is_vector ? s->dimensions : 1), &room));
    FM_TRY(fm_flow_get_field(web_self(call)->flow, (fm_flow_field)field, room));
    call->out = json_bytes(room.data, room.bytes);
    return FM_OK;
}

static fm_status write_flow(web_call *call)
{
    const fm_flow *flow = web_self(call)->flow;
    fm_span velocity;
    FM_TRY(web_bytes(web_get(call, "velocity"), &velocity));
    for (size_t i = 0; i < velocity.bytes / sizeof(float); i++)
        ((float *)velocity.data)[i] /= (float)fm_speed_unit(&flow->scene);
    return fm_lbm_write(flow->lbm, velocity, (fm_span){ 0 });
}

static fm_status find_forces(web_call *call)
{
    fm_flow *flow = web_self(call)->flow;
    fm_flow_forces f = { sizeof f };
    fm_span history;
    FM_TRY(web_room(call, flow->loads.count * 2 * sizeof(double), &history));
    FM_TRY(fm_flow_get_forces(flow, &f, history));
    call->out =
        json_pack("{sf sf sf sf sf si sf so}", "drag", f.drag, "lift", f.lift, "dragCoefficient",
                  f.drag_coefficient, "liftCoefficient", f.lift_coefficient, "strouhal", f.strouhal,
                  "periods", f.periods, "sampleInterval", (double)flow->interval, "history",
                  json_bytes(history.data, history.bytes));
    json_t *moment = json_array(), *coefficients = json_array();
    for (int axis = 0; axis < 3; axis++) {
        json_array_append_new(moment, json_real(f.moment[axis]));
        json_array_append_new(coefficients, json_real(f.moment_coefficient[axis]));
    }
    json_object_update_new(call->out,
                           json_pack("{sf sf so so sf sf}", "sideForce", f.side_force,
                                     "sideForceCoefficient", f.side_force_coefficient, "moment",
                                     moment, "momentCoefficient", coefficients, "dragUncertainty",
                                     f.drag_uncertainty, "liftUncertainty", f.lift_uncertainty));
    return FM_OK;
}

static fm_status find_medium(web_call *call)
{
    fm_flow_medium m = { sizeof m };
    FM_TRY(fm_flow_get_medium(web_self(call)->flow, &m));
    call->out = json_pack("{sf sf sf}", "porosity", m.porosity, "flowRate", m.flow_rate,
                          "permeability", m.permeability);
    return FM_OK;
}

static fm_status paint(web_call *call)
{
    static const char *const keys[] = { "from", "to", "radius", "erases", NULL };
    const json_t *list = web_get(call, "strokes");
    size_t count = json_array_size(list);
    fm_span room;
    if (!web_self(call)->subject->paint)
        return FM_FAIL(FM_E_ARGUMENT, "only a flow in two dimensions can be painted on");
    FM_TRY(web_room(call, count * sizeof(fm_stroke), &room));
    for (size_t i = 0; i < count; i++) {
        fm_stroke *stroke = (fm_stroke *)room.data + i;
        const fm_json_place place = { json_array_get(list, i), "stroke." };
        FM_TRY(fm_json_check_keys(&place, keys));
        for (int required = 0; required < 3; required++)
            FM_TRY(fm_json_require(&place, keys[required]));
        FM_TRY(fm_json_pair(&place, "from", stroke->from));
        FM_TRY(fm_json_pair(&place, "to", stroke->to));
        FM_TRY(fm_json_number(&place, "radius", 0, 1, &stroke->radius));
        stroke->erases = json_is_true(json_object_get(place.object, "erases"));
    }
    return fm_screen_paint(web_self(call)->screen, room.data, count);
}

static fm_status change_reynolds(web_call *call)
{
    double reynolds = 0;
    FM_TRY(fm_json_require(&call->in, "reynolds"));
    FM_TRY(fm_json_number(&call->in, "reynolds", 1e-9, 1e9, &reynolds));
    return fm_flow_set_reynolds(web_self(call)->flow, reynolds);
}

static const web_command commands[] = { { "flow.new", new_flow },
                                        { "flow.step", web_step },
                                        { "flow.draw", web_draw_simulation },
                                        { "flow.destroy", web_destroy },
                                        { "flow.read", read_flow },
                                        { "flow.write", write_flow },
                                        { "flow.forces", find_forces },
                                        { "flow.medium", find_medium },
                                        { "flow.paint", paint },
                                        { "flow.reynolds", change_reynolds },
                                        { 0 } };
const web_command *const web_commands[] = { web_device_commands, commands, NULL };
