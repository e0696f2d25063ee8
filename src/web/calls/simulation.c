/* The flow, the bodies and the plasma. Every answer tells the simulation's progress. */
#include <math.h>
#include <stdlib.h>

#include "compat/os.h"
#include "jobs/lbm/unstable.h"
#include "jobs/nbody/unstable.h"
#include "jobs/pic/unstable.h"
#include "web/calls/calls.h"

/* It has one of the three. */
typedef struct simulation {
    fm_flow *flow;
    fm_nbody *nbody;
    fm_pic *pic;
    fm_screen *screen;
    size_t count; /* of the cells or the bodies */
    int dimensions;
    double dt;
} simulation;

static simulation *self(const web_call *call)
{
    return web_object(web_get(call, "self"));
}

static void release(simulation *s)
{
    fm_screen_free(&s->screen);
    fm_flow_destroy(&s->flow);
    fm_nbody_destroy(&s->nbody);
    fm_pic_destroy(&s->pic);
    free(s);
}

static int64_t steps_done(const simulation *s)
{
    return s->flow  ? fm_lbm_steps_done(fm_flow_lattice(s->flow))
           : s->pic ? fm_pic_steps_done(s->pic)
                    : fm_nbody_get_pace(s->nbody).steps;
}

static fm_status tell_progress(web_call *call, const simulation *s)
{
    fm_flow_info flow = { sizeof flow };
    if (s->flow)
        FM_TRY(fm_flow_get_info(s->flow, &flow));
    double steps = (double)steps_done(s);
    json_object_update_new(call->out, json_pack("{sf sf sb}", "steps", steps, "time", steps * s->dt,
                                                "settled", flow.settled));
    return FM_OK;
}

/* A built-in scene comes as its name, and any other as "json". */
static fm_status read_scene(const web_call *call, const fm_json_place *options,
                            const char *const *names, const char **name, const char **json)
{
    int index = 0;
    *json = json_string_value(web_get(call, "json"));
    FM_TRY(*json ? FM_OK : fm_json_choice(options, "scene", names, &index));
    *name = *json ? NULL : names[index];
    return FM_OK;
}

static fm_status read_grid(const json_t *list, int *width, int *height)
{
    int ndim;
    size_t shape[FM_MAX_AXES];
    FM_TRY(web_shape(list, &ndim, shape));
    if (ndim != 2 || !shape[0] || !shape[1])
        return FM_FAIL(FM_E_ARGUMENT, "a flow and its obstacle have a shape of [rows, columns]");
    *height = (int)shape[0];
    *width = (int)shape[1];
    return FM_OK;
}

static fm_status start_flow(web_call *call, simulation *s, fm_subject **subject)
{
    static const char *const keys[] = { "scene",  "obstacle",     "shape",       "reynolds",
                                        "length", "latticeSpeed", "smagorinsky", NULL };
    static const char *const scenes[] = { "tunnel", "cavity", "channel", "cylinder", NULL };
    fm_flow_desc desc = { sizeof desc };
    fm_json_place options;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(read_scene(call, &options, scenes, &desc.scene, &desc.json));
    FM_TRY(fm_json_number(&options, "reynolds", 1e-9, 1e9, &desc.reynolds));
    FM_TRY(fm_json_number(&options, "length", 1e-9, 1e5, &desc.length));
    FM_TRY(fm_json_number(&options, "latticeSpeed", 1e-9, 1e3, &desc.lattice_speed));
    FM_TRY(fm_json_number(&options, "smagorinsky", 0, 1, &desc.smagorinsky));
    if (fm_json_has(&options, "shape"))
        FM_TRY(read_grid(json_object_get(options.object, "shape"), &desc.width, &desc.height));
    const json_t *obstacle = json_object_get(options.object, "obstacle");
    if (obstacle) {
        FM_TRY(read_grid(json_object_get(obstacle, "shape"), &desc.obstacle_width,
                         &desc.obstacle_height));
        FM_TRY(web_bytes(json_object_get(obstacle, "data"), &desc.obstacle));
    }
    FM_TRY(fm_flow_new(web_device, &s->flow, &desc));

    fm_flow_info info = { sizeof info };
    FM_TRY(fm_flow_get_info(s->flow, &info));
    const size_t shape[] = { (size_t)info.height, (size_t)info.width };
    s->count = shape[0] * shape[1];
    s->dt = info.dt;
    call->out = json_pack("{so sf sf sf}", "shape", web_shape_list(2, shape), "reynolds",
                          info.reynolds, "dx", info.dx, "lastStep", (double)info.last_step);
    return fm_flow_watch(s->flow, subject);
}

static fm_status read_bodies(web_call *call, const fm_json_place *options, fm_nbody_desc *desc)
{
    static const char *const models[] = { "plummer", "galaxies", NULL };
    if (web_get(call, "bodies"))
        return web_bytes(web_get(call, "bodies"), &desc->bodies);
    int model = 0;
    double count = 2000;
    FM_TRY(fm_json_require(options, "model"));
    FM_TRY(fm_json_choice(options, "model", models, &model));
    FM_TRY(fm_json_number(options, "count", 4, FM_MOST_BODIES, &count));
    FM_TRY(web_room(call, (size_t)count * sizeof(fm_body), &desc->bodies));
    if (!fm_json_has(options, "softening"))
        desc->softening = fm_model_softening;
    if (model == 0)
        fm_plummer_sphere(desc->bodies.data, (size_t)count);
    else
        fm_colliding_galaxies(desc->bodies.data, (size_t)count, desc->softening);
    return FM_OK;
}

static fm_status start_bodies(web_call *call, simulation *s, fm_subject **subject)
{
    static const char *const keys[] = { "masses",    "positions", "velocities", "model",
                                        "count",     "dt",        "g",          "softening",
                                        "precision", "fixedStep", NULL };
    static const char *const precisions[] = { "single", "extended", NULL };
    fm_nbody_desc desc = { sizeof desc, .g = 1 };
    fm_json_place options;
    int precision = -1;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(fm_json_require(&options, "dt"));
    FM_TRY(fm_json_number(&options, "dt", -1e300, 1e300, &desc.dt));
    FM_TRY(fm_json_number(&options, "g", 0, 1e300, &desc.g));
    FM_TRY(fm_json_number(&options, "softening", 0, 1e300, &desc.softening));
    FM_TRY(fm_json_choice(&options, "precision", precisions, &precision));
    FM_TRY(read_bodies(call, &options, &desc));
    desc.g = desc.g > 0 ? desc.g : FM_NO_GRAVITY;
    desc.precision = (fm_precision)(FM_PRECISION_SINGLE + precision);
    desc.fixed_step = json_is_true(json_object_get(options.object, "fixedStep"));
    FM_TRY(fm_nbody_new(web_device, &s->nbody, &desc));
    s->count = desc.bodies.bytes / sizeof(fm_body);
    s->dt = desc.dt;
    call->out = json_pack("{sf}", "count", (double)s->count);
    return fm_nbody_watch(s->nbody, fm_bodies_reach(desc.bodies.data, s->count), subject);
}

static fm_status start_plasma(web_call *call, simulation *s, fm_subject **subject)
{
    static const char *const keys[] = { "scene", NULL };
    static const char *const scenes[] = { "two-stream", "landau", NULL };
    fm_pic_desc desc = { sizeof desc };
    fm_json_place options;
    const char *name, *json;
    int64_t steps;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(read_scene(call, &options, scenes, &name, &json));
    FM_TRY(fm_pic_load_scene(&desc, &steps, name, json));
    FM_TRY(fm_pic_new(web_device, &s->pic, &desc));
    const size_t shape[] = { (size_t)FM_MAX(1, desc.cells[1]), (size_t)desc.cells[0] };
    s->dimensions = desc.cells[1] ? 2 : 1;
    s->count = shape[0] * shape[1];
    s->dt = desc.dt;
    call->out =
        json_pack("{so}", "shape", web_shape_list(s->dimensions, shape + 2 - s->dimensions));
    return fm_pic_watch(s->pic, subject);
}

static fm_status create(web_call *call,
                        fm_status (*start)(web_call *call, simulation *s, fm_subject **subject))
{
    simulation *s = calloc(1, sizeof *s);
    fm_subject *subject;
    if (!s)
        return FM_OUT_OF_MEMORY();
    fm_status status = start(call, s, &subject);
    if (status == FM_OK)
        status = fm_screen_new(subject, &s->screen);
    if (status != FM_OK) {
        release(s);
        return status;
    }
    json_object_update_new(call->out, web_handle(s));
    return FM_OK;
}

static fm_status new_flow(web_call *call)
{
    return create(call, start_flow);
}

static fm_status new_bodies(web_call *call)
{
    return create(call, start_bodies);
}

static fm_status new_plasma(web_call *call)
{
    return create(call, start_plasma);
}

/* Goes toward the step "until" for a slice of time, so that the worker can be told to stop. */
static fm_status step(web_call *call)
{
    const double slice_seconds = 0.1;
    simulation *s = self(call);
    int64_t until = 0;
    FM_TRY(fm_json_whole(&call->in, "until", 0, &until));
    web_limit_time(slice_seconds);
    double end = fm_os_seconds() + slice_seconds;
    for (int64_t left; (left = until - steps_done(s)) > 0 && fm_os_seconds() < end;) {
        fm_status status = s->flow  ? fm_flow_step(s->flow, left)
                           : s->pic ? fm_pic_step(s->pic, left)
                                    : fm_nbody_step(s->nbody, left);
        FM_TRY(status == FM_E_CANCELLED ? FM_OK : status);
        if (s->flow && s->flow->settled)
            break;
    }
    return tell_progress(call, s);
}

static fm_status draw(web_call *call)
{
    static const char *const of_flow[] = { "speed", "vorticity", "pressure", NULL };
    static const char *const of_bodies[] = { "xy", "xz", "yz", NULL };
    simulation *s = self(call);
    const char *const of_plasma[] = { "phase", "fieldX", "charge",
                                      s->dimensions > 1 ? "fieldY" : NULL, NULL };
    int field = 0;
    FM_TRY(fm_json_choice(&call->in, "field",
                          s->flow  ? of_flow
                          : s->pic ? of_plasma
                                   : of_bodies,
                          &field));
    return web_draw(call, s->screen, field);
}

static fm_status destroy(web_call *call)
{
    release(self(call));
    return FM_OK;
}

static fm_status read_flow(web_call *call)
{
    static const char *const fields[] = { "velocity",  "density", "pressure", "speed",
                                          "vorticity", "solid",   NULL };
    int field = 0;
    fm_span room;
    FM_TRY(fm_json_require(&call->in, "field"));
    FM_TRY(fm_json_choice(&call->in, "field", fields, &field));
    FM_TRY(web_room(call, (field == FM_FLOW_VELOCITY ? 8 : 4) * self(call)->count, &room));
    FM_TRY(fm_flow_get_field(self(call)->flow, (fm_flow_field)field, room));
    call->out = json_bytes(room.data, room.bytes);
    return FM_OK;
}

static fm_status write_flow(web_call *call)
{
    const fm_flow *flow = self(call)->flow;
    fm_span velocity;
    FM_TRY(web_bytes(web_get(call, "velocity"), &velocity));
    for (size_t i = 0; i < velocity.bytes / sizeof(float); i++)
        ((float *)velocity.data)[i] /= (float)fm_speed_unit(&flow->scene);
    return fm_lbm_write(flow->lbm, velocity, (fm_span){ 0 });
}

static fm_status find_forces(web_call *call)
{
    fm_flow *flow = self(call)->flow;
    fm_flow_forces f = { sizeof f };
    fm_span history;
    FM_TRY(web_room(call, flow->forces.count * 2 * sizeof(double), &history));
    FM_TRY(fm_flow_get_forces(flow, &f, history));
    call->out =
        json_pack("{sf sf sf sf sf si sf so}", "drag", f.drag, "lift", f.lift, "dragCoefficient",
                  f.drag_coefficient, "liftCoefficient", f.lift_coefficient, "strouhal", f.strouhal,
                  "periods", f.periods, "sampleInterval", (double)flow->forces.interval, "history",
                  json_bytes(history.data, history.bytes));
    return FM_OK;
}

static fm_status paint(web_call *call)
{
    static const char *const keys[] = { "from", "to", "radius", "erases", NULL };
    const json_t *list = web_get(call, "strokes");
    size_t count = json_array_size(list);
    fm_span room;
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
    return fm_screen_paint(self(call)->screen, room.data, count);
}

static fm_status change_reynolds(web_call *call)
{
    double reynolds = 0;
    FM_TRY(fm_json_require(&call->in, "reynolds"));
    FM_TRY(fm_json_number(&call->in, "reynolds", 1e-9, 1e9, &reynolds));
    return fm_flow_set_reynolds(self(call)->flow, reynolds);
}

static fm_status read_nbody(web_call *call)
{
    fm_span room;
    FM_TRY(web_room(call, self(call)->count * sizeof(fm_body), &room));
    FM_TRY(fm_nbody_read(self(call)->nbody, room));
    call->out = json_bytes(room.data, room.bytes);
    return FM_OK;
}

static fm_status find_energy(web_call *call)
{
    double kinetic, potential;
    FM_TRY(fm_nbody_energy(self(call)->nbody, &kinetic, &potential));
    call->out = json_pack("{sf sf}", "kinetic", kinetic, "potential", potential);
    return FM_OK;
}

static fm_status read_plasma(web_call *call)
{
    const simulation *s = self(call);
    size_t each = s->count * sizeof(float), of_field = (size_t)s->dimensions * each;
    fm_span room;
    FM_TRY(web_room(call, of_field + each, &room));
    const char *charge = (char *)room.data + of_field;
    FM_TRY(fm_pic_read(s->pic, fm_span_of(room.data, of_field), fm_span_of(charge, each)));
    call->out = json_pack("{so so}", "field", json_bytes(room.data, of_field), "charge",
                          json_bytes(charge, each));
    return FM_OK;
}

static fm_status find_totals(web_call *call)
{
    fm_pic_totals t = { sizeof t };
    FM_TRY(fm_pic_get_totals(self(call)->pic, &t));
    json_t *momentum = json_array();
    for (int axis = 0; axis < 2; axis++)
        json_array_append_new(momentum, json_real(t.momentum[axis]));
    call->out = json_pack("{sf sf so sf}", "kineticEnergy", t.kinetic_energy, "fieldEnergy",
                          t.field_energy, "momentum", momentum, "charge", t.charge);
    return FM_OK;
}

const web_command web_simulation_commands[] = {
    { "simulation.step", step },          { "simulation.draw", draw },
    { "simulation.destroy", destroy },    { "flow.new", new_flow },
    { "flow.read", read_flow },           { "flow.write", write_flow },
    { "flow.forces", find_forces },       { "flow.paint", paint },
    { "flow.reynolds", change_reynolds }, { "nbody.new", new_bodies },
    { "nbody.read", read_nbody },         { "nbody.energy", find_energy },
    { "plasma.new", new_plasma },         { "plasma.read", read_plasma },
    { "plasma.totals", find_totals },     { 0 }
};
