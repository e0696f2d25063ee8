#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arrays.h"
#include "cli/particle_run.h"
#include "io/nbody/advice.h"
#include "io/nbody/picture.h"
#include "live/bodies.h"
#include "sim/nbody/job.h"
#include "sim/nbody/models.h"

static const char help[] =
    "usage: fragmill nbody BODIES --dt T --steps N -o DIR\n\n"
    "Moves bodies under their own gravity, and writes where they end up, their energy and "
    "pictures.\n"
    "BODIES is a table in any units with the columns m,x,y,z,vx,vy,vz and perhaps name, or one "
    "of:\n"
    "  plummer    a star cluster in equilibrium\n"
    "  galaxies   two discs that collide\n\n"
    "  --dt T               the time step; 0.01 for those two unless given\n"
    "  --steps N            the total; 1000 for those two unless given\n"
    "  --bodies N           how many those two have; 4096 unless given\n"
    "  --g G                the gravitational constant: 1 unless given, and 6.6743e-11 in SI\n"
    "  --softening E        a length that tames close passes; 0 for a file and 0.1 otherwise\n"
    "  --precision KIND     single (the default), or extended: about 14 digits\n"
    "  --energy-every N     steps between rows of energy.csv; 10, or more in a long run\n"
    "  --decimal point|comma  the decimal mark, where the file leaves it in doubt\n" SIM_HELP
    "  --variant NAME       eight, divide, four, two, one or simple; else the tuner chooses\n\n"
    "Example:\n  fragmill nbody galaxies --bodies 500 --dt 0.01 --steps 1000 -o galaxies\n";

typedef struct nbody_run {
    particle_run particles;
    const char *model; /* NULL for a file */
    fm_body_table table;
    fm_nbody_desc desc;
    int64_t energy_interval; /* from the option, or 0 */
    fm_nbody nbody;
    fm_live_bodies live;
} nbody_run;

static json_t *physics(const particle_run *particles)
{
    const nbody_run *n = (const nbody_run *)particles;
    return fm_nbody_physics(&n->desc, n->model);
}

static fm_status step(particle_run *particles, int64_t steps)
{
    return fm_nbody_advance(&((nbody_run *)particles)->nbody, steps);
}

static fm_status measure(particle_run *particles, fm_energy *energy)
{
    return fm_nbody_measure(&((nbody_run *)particles)->nbody, energy);
}

static fm_status move_state(particle_run *particles, const fm_state_stream *stream)
{
    return fm_nbody_move_state(&((nbody_run *)particles)->nbody, stream);
}

static fm_status save_picture(nbody_run *n, const char *path, const fm_body *framed)
{
    size_t count = n->desc.count;
    return fm_bodies_save_picture(path, n->nbody.now, count, fm_bodies_reach(framed, count),
                                  (double)n->nbody.steps * n->desc.dt, &n->nbody.device->error);
}

/* Frames keep the start's scale, so that they make a film. */
static fm_status save_frame(sim_run *sim, const fm_path *paths)
{
    nbody_run *n = (nbody_run *)sim;
    FM_TRY(fm_device_enter(sim->run->device));
    FM_TRY(fm_device_leave(sim->run->device, fm_nbody_read_positions(&n->nbody)));
    FM_TRY(sim_begin_writing(sim));
    return save_picture(n, paths->text, n->desc.bodies);
}

static const sim_kind kind = {
    .series = (const char *const[]){ "bodies", NULL },
    .on_divergence = "Try a smaller --dt or some --softening",
    .rate_unit = "G pairs/s",
    .read_checkpoint = particles_read_checkpoint,
    .load_checkpoint = particles_load_checkpoint,
    .save_checkpoint = particles_save_checkpoint,
    .advance = particles_advance,
    .save_tables = particles_save_tables,
    .save_pictures = save_frame,
};

static const particle_kind bodies_kind = {
    physics, step, measure, move_state,
    "Try a smaller --dt or more --softening, and check that --g suits the units"
};

static fm_status read_file(cli *run, nbody_run *n, fm_answer decimal_comma)
{
    const char *path = run->arguments[0];
    FILE *file = fopen(path, "rb");
    if (!file)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "%s: %s. The built-in systems are plummer and galaxies", path,
                       strerror(errno));
    fm_status status = fm_bodies_read(file, decimal_comma, &n->table, &run->error);
    fclose(file);
    return status ? FM_FAIL(&run->error, status, "%s: %s", path, run->error.text) : FM_OK;
}

static fm_status make_model(cli *run, nbody_run *n, size_t count)
{
    FM_TRY(fm_bodies_new(count, &n->table, &run->error));
    if (strcmp(n->model, "plummer") == 0)
        fm_plummer_sphere(n->table.bodies, count);
    else
        fm_colliding_galaxies(n->table.bodies, count, n->desc.softening);
    /* So that it stays in balance under any G. */
    for (size_t i = 0; i < 3 * count; i++)
        n->table.bodies[i / 3].velocity[i % 3] *= sqrt(n->desc.g);
    return FM_OK;
}

static fm_status parse(cli *run, nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    struct {
        const char *dt, *bodies, *g, *softening, *precision, *every, *decimal;
    } text = { 0 };
    FM_TRY(sim_parse(sim,
                     (cli_option[]){ { "dt", .value = &text.dt },
                                     { "bodies", .value = &text.bodies },
                                     { "g", .value = &text.g },
                                     { "softening", .value = &text.softening },
                                     { "precision", .value = &text.precision },
                                     { "energy-every", .value = &text.every },
                                     { "decimal", .value = &text.decimal },
                                     { 0 } },
                     "the bodies"));
    const char *name = run->arguments[0];
    n->model = strcmp(name, "plummer") == 0 || strcmp(name, "galaxies") == 0 ? name : NULL;
    n->desc = (fm_nbody_desc){ .g = 1, .softening = n->model ? 0.1 : 0, .dt = 0.01 };
    int64_t count = 4096;
    fm_answer decimal_comma;
    FM_TRY(cli_real(run, "--dt", text.dt, -1e100, 1e100, &n->desc.dt));
    FM_TRY(cli_real(run, "--g", text.g, 0, 1e100, &n->desc.g));
    FM_TRY(cli_real(run, "--softening", text.softening, 0, 1e100, &n->desc.softening));
    FM_TRY(cli_whole(run, "--bodies", text.bodies, 2, FM_MOST_BODIES, &count));
    FM_TRY(cli_choose_precision(run, text.precision, &n->desc.extended));
    FM_TRY(cli_choose_answer(run, "--decimal", text.decimal, "comma", "point", &decimal_comma));
    if (n->desc.dt == 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "--dt cannot be 0");
    FM_TRY(n->model ? make_model(run, n, (size_t)count) : read_file(run, n, decimal_comma));
    if (!n->model && (text.bodies || !text.dt || (!sim->total && !sim->is_endless)))
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "%s",
                       text.bodies
                           ? "--bodies is for plummer and galaxies; a file has its own count"
                           : "a file of bodies needs --dt and --steps");
    n->desc.bodies = n->table.bodies;
    n->desc.count = n->table.count;
    sim->total = sim->total ? sim->total : 1000;

    /* A row costs as much as a step, and ten thousand are plenty. */
    fm_energy_log *log = &n->particles.log;
    *log = (fm_energy_log){ .interval = 10, .dt = n->desc.dt };
    while (log->interval * 100000 <= sim->total)
        log->interval *= 10;
    FM_TRY(cli_whole(run, "--energy-every", text.every, 1, 1000000000000000, &n->energy_interval));
    log->interval = n->energy_interval ? n->energy_interval : log->interval;
    return FM_OK;
}

static fm_status start(nbody_run *n, fm_device *device)
{
    const sim_run *sim = &n->particles.sim;
    int variant;
    FM_TRY(fm_nbody_choose(device, &n->desc, sim->total - sim->first_step, sim_wanted_variant(sim),
                           sim->variant != NULL, &variant));
    return fm_nbody_start(&n->nbody, device, &n->desc, variant);
}

static fm_status save_results(nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    FM_TRY(fm_bodies_save(fm_run_file(&sim->folder, "final.csv").text, &n->table, n->nbody.now,
                          &sim->run->device->error));
    FM_TRY(save_picture(n, fm_run_file(&sim->folder, "bodies.png").text, n->nbody.now));
    json_object_update_new(sim->run->report,
                           json_pack("{si sf sf ss sf}", "bodies", (int)n->desc.count, "g",
                                     n->desc.g, "softening", n->desc.softening, "precision",
                                     n->desc.extended ? "extended" : "single", "pairs_per_second",
                                     sim_rate(sim) * 1e9));
    return sim_save_summary(sim);
}

static fm_status simulate(cli *run, nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    FM_TRY(parse(run, n));
    fm_status status = fm_bodies_check(&n->table, &n->desc, &run->error);
    if (status != FM_OK)
        return FM_FAIL(&run->error, status, "%s: %s", run->arguments[0], run->error.text);
    n->particles.state_size = fm_nbody_state_size(&n->desc);
    sim->work_per_step = 1e-9 * (double)n->desc.count * (double)n->desc.count;
    FM_TRY(sim_open_folder(sim));
    if (n->energy_interval && n->energy_interval != n->particles.log.interval)
        cli_note(run, "warning: the energy stays at every %.0f steps, as this run began",
                 (double)n->particles.log.interval);
    FM_TRY(cli_open(run, false));
    FM_TRY(cli_from_device(run, fm_device_enter(run->device)));
    FM_TRY(cli_from_device(run, fm_device_leave(run->device, start(n, run->device))));
    const fm_body *centre = &n->nbody.units.centre;
    for (int axis = 0; axis < 3; axis++)
        n->particles.log.bulk += centre->mass * pow(centre->velocity[axis], 2) / 2;
    fm_bodies_warn(&n->table, &n->desc, &n->nbody.units, sim->total,
                   run->device->caps.mantissa_bits * fm_planes(n->desc.extended), &run->error);
    sim_show_warnings(run, &run->error);
    sim->subject = fm_watch_bodies(&n->live, &n->nbody);
    FM_TRY(particles_loop(&n->particles, fm_nbody_variants[n->nbody.gravity.variant].name));
    status = save_results(n);
    return status == FM_OK ? FM_OK : cli_from_device(run, status);
}

static fm_status run_nbody(cli *run)
{
    nbody_run n = { .particles = { { run, &kind }, &bodies_kind, &n.nbody.steps } };
    fm_status status = simulate(run, &n);
    /* Its textures go with the device. */
    free(n.nbody.texels);
    free(n.nbody.now);
    free(n.particles.log.rows);
    fm_bodies_free(&n.table);
    return sim_close(&n.particles.sim, status);
}

const cli_command cli_nbody = { "nbody", "bodies under their own gravity", help, run_nbody };
