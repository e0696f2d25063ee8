/* The bodies and the plasma. */
#include "jobs/nbody/unstable.h"
#include "jobs/pic/unstable.h"
#include "web/calls/simulation.h"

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

static fm_status start_bodies(web_call *call, web_simulation *s, fm_subject **subject)
{
    static const char *const keys[] = { "masses",    "positions", "velocities", "model",
                                        "count",     "dt",        "g",          "softening",
                                        "precision", "fixedStep", NULL };
    static const char *const planes[] = { "xy", "xz", "yz", NULL };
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
    s->fields = planes;
    s->count = desc.bodies.bytes / sizeof(fm_body);
    s->dt = desc.dt;
    call->out = json_pack("{sf}", "count", (double)s->count);
    return fm_nbody_watch(s->nbody, fm_bodies_reach(desc.bodies.data, s->count), subject);
}

static fm_status start_plasma(web_call *call, web_simulation *s, fm_subject **subject)
{
    static const char *const keys[] = { "scene", NULL };
    static const char *const scenes[] = { "two-stream", "landau", NULL };
    static const char *const in_1d[] = { "phase", "fieldX", "charge", NULL };
    static const char *const in_2d[] = { "phase", "fieldX", "charge", "fieldY", NULL };
    fm_pic_desc desc = { sizeof desc };
    fm_json_place options;
    const char *name, *json;
    int64_t steps;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(web_scene(call, &options, scenes, &name, &json));
    FM_TRY(fm_pic_load_scene(&desc, &steps, name, json));
    FM_TRY(fm_pic_new(web_device, &s->pic, &desc));
    const size_t shape[] = { (size_t)FM_MAX(1, desc.cells[1]), (size_t)desc.cells[0] };
    s->dimensions = desc.cells[1] ? 2 : 1;
    s->fields = s->dimensions > 1 ? in_2d : in_1d;
    s->count = shape[0] * shape[1];
    s->dt = desc.dt;
    call->out =
        json_pack("{so}", "shape", web_shape_list(s->dimensions, shape + 2 - s->dimensions));
    return fm_pic_watch(s->pic, subject);
}

static int64_t count_body_steps(const web_simulation *s)
{
    return fm_nbody_get_pace(s->nbody).steps;
}

static fm_status step_bodies(web_simulation *s, int64_t most)
{
    return fm_nbody_step(s->nbody, most);
}

static int64_t count_plasma_steps(const web_simulation *s)
{
    return fm_pic_steps_done(s->pic);
}

static fm_status step_plasma(web_simulation *s, int64_t most)
{
    return fm_pic_step(s->pic, most);
}

static void release(web_simulation *s)
{
    fm_nbody_destroy(&s->nbody);
    fm_pic_destroy(&s->pic);
}

static const web_kind bodies = { start_bodies, count_body_steps, step_bodies, release },
                      plasma = { start_plasma, count_plasma_steps, step_plasma, release };

static fm_status new_bodies(web_call *call)
{
    return web_create(call, &bodies);
}

static fm_status new_plasma(web_call *call)
{
    return web_create(call, &plasma);
}

static fm_status read_nbody(web_call *call)
{
    fm_span room;
    FM_TRY(web_room(call, web_self(call)->count * sizeof(fm_body), &room));
    FM_TRY(fm_nbody_read(web_self(call)->nbody, room));
    call->out = json_bytes(room.data, room.bytes);
    return FM_OK;
}

static fm_status find_energy(web_call *call)
{
    double kinetic, potential;
    FM_TRY(fm_nbody_energy(web_self(call)->nbody, &kinetic, &potential));
    call->out = json_pack("{sf sf}", "kinetic", kinetic, "potential", potential);
    return FM_OK;
}

static fm_status read_plasma(web_call *call)
{
    const web_simulation *s = web_self(call);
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
    FM_TRY(fm_pic_get_totals(web_self(call)->pic, &t));
    json_t *momentum = json_array();
    for (int axis = 0; axis < 2; axis++)
        json_array_append_new(momentum, json_real(t.momentum[axis]));
    call->out = json_pack("{sf sf so sf}", "kineticEnergy", t.kinetic_energy, "fieldEnergy",
                          t.field_energy, "momentum", momentum, "charge", t.charge);
    return FM_OK;
}

const web_command web_particle_commands[] = {
    { "simulation.step", web_step },       { "simulation.draw", web_draw_simulation },
    { "simulation.destroy", web_destroy }, { "nbody.new", new_bodies },
    { "nbody.read", read_nbody },          { "nbody.energy", find_energy },
    { "plasma.new", new_plasma },          { "plasma.read", read_plasma },
    { "plasma.totals", find_totals },      { 0 }
};
