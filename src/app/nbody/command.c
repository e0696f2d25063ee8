#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/arrays.h"
#include "app/files/png.h"
#include "app/nbody/checkpoint.h"
#include "app/simulation/particles.h"

static const char help[] =
    "usage: fragmill nbody BODIES --dt T --steps N -o DIR\n\n"
    "Moves bodies under their own gravity, and writes where they end up, their energy and "
    "pictures.\n"
    "BODIES is a table in any units with the columns m,x,y,z,vx,vy,vz and perhaps name, or one "
    "of:\n"
    "  plummer    a star cluster in equilibrium\n"
    "  galaxies   two discs that collide\n\n"
    "  --dt T               the time that a step stands for; 0.01 for those two unless given\n"
    "  --fixed-step         never cut a step into shorter ones, however close a pass\n"
    "  --steps N            the total, or 0 to write the start; 1000 for those two unless given\n"
    "  --bodies N           how many those two have; 4096 unless given\n"
    "  --g G                the gravitational constant: 1 unless given, and 6.6743e-11 in SI\n"
    "  --units NAME         si, au-day-sun or au-year-sun, in place of --g\n"
    "  --track EVERY        write every body to trajectories.csv at every so many steps\n"
    "  --scale R            how far pictures reach from the centre of mass; else as the bodies do\n"
    "  --softening E        a length that tames close passes; 0 for a file and 0.1 otherwise\n"
    "  --precision KIND     single, or extended: about 14 digits. Otherwise as the bodies need\n"
    "  --energy-every N     steps between rows of energy.csv; 10, or more in a long "
    "run\n" CLI_MARKS_HELP SIM_HELP
    "  --variant NAME       eight, divide, four, two, one or simple; else the tuner chooses\n\n"
    "Example:\n  fragmill nbody galaxies --bodies 500 --dt 0.01 --steps 1000 -o galaxies\n";

typedef struct system_of_units {
    double g;
    const char *axis_labels[2];
} system_of_units;

/* CODATA 2018's G, and the Sun's G M from JPL's DE440. A year is 365.25 days. */
static const char *const unit_names[] = { "si", "au-day-sun", "au-year-sun", NULL };
static const system_of_units systems[] = { { 1, { "x", "y" } },
                                           { 6.6743e-11, { "x (m)", "y (m)" } },
                                           { 2.9591220828411956e-4, { "x (au)", "y (au)" } },
                                           { 2.9591220828411956e-4 * 365.25 * 365.25,
                                             { "x (au)", "y (au)" } } };

typedef struct nbody_run {
    particle_run particles;
    const char *model; /* NULL for a file */
    fm_body_table table;
    fm_nbody_desc desc;
    int64_t energy_interval; /* from the option, or 0 */
    int64_t track_interval;  /* likewise */
    double scale;            /* likewise */
    double first_reach;      /* frames keep it, so that they make a film */
    const system_of_units *units;
    fm_nbody *nbody;
    nbody_progress progress;
    fm_body *now;
} nbody_run;

static double g_of(const nbody_run *n)
{
    return fmax(0, n->desc.g);
}

static fm_nbody_info info_of(const nbody_run *n)
{
    fm_nbody_info info = { sizeof info };
    fm_nbody_get_info(n->nbody, &info);
    return info;
}

static fm_status name_pair(const nbody_run *n, const size_t pair[2], fm_status status)
{
    if (pair[0] == pair[1] || n->model)
        return status;
    fm_error_append(". They are ");
    fm_name_body(&n->table, pair[0]);
    fm_error_append(" and ");
    fm_name_body(&n->table, pair[1]);
    return status;
}

static sim_position position(const sim_run *sim)
{
    const nbody_run *n = (const nbody_run *)sim;
    return (sim_position){ info_of(n).steps, fm_nbody_variant_name(n->nbody) };
}

static fm_status read_bodies(nbody_run *n)
{
    return fm_nbody_read(n->nbody, fm_span_of(n->now, n->desc.bodies.bytes));
}

static fm_status follow_if_due(nbody_run *n)
{
    fm_nbody_pace pace = fm_nbody_get_pace(n->nbody);
    fm_track *track = &n->progress.track;
    if (pace.done > 0 || pace.stage > 0) /* it was resumed within a step, which can have no rows */
        track->next_step = FM_MAX(track->next_step, pace.steps + 1);
    bool marks = fm_trails_next_step(&n->progress.trails) == pace.steps,
         tracks = fm_track_next_step(track, pace.steps) == pace.steps;
    FM_TRY(marks || tracks ? read_bodies(n) : FM_OK);
    if (marks)
        fm_trails_add(&n->progress.trails, n->now, n->table.count);
    return tracks ? fm_track_add(track, &n->particles.sim.folder, &n->table, n->now, pace.steps,
                                 n->desc.dt)
                  : FM_OK;
}

static fm_status step(particle_run *particles, int64_t steps)
{
    nbody_run *n = (nbody_run *)particles;
    FM_TRY(follow_if_due(n));
    int64_t made = info_of(n).steps, next = FM_MIN(fm_trails_next_step(&n->progress.trails),
                                                   fm_track_next_step(&n->progress.track, made));
    fm_status status = fm_nbody_step(n->nbody, FM_MIN(steps, next - made));
    fm_nbody_info info = info_of(n);
    FM_TRY(status == FM_E_RANGE ? name_pair(n, info.closest, status) : status);
    return follow_if_due(n);
}

static fm_status measure(particle_run *particles, fm_energy *energy)
{
    return fm_nbody_energy(((nbody_run *)particles)->nbody, &energy->kinetic, &energy->potential);
}

static fm_status read_checkpoint(sim_run *sim)
{
    nbody_run *n = (nbody_run *)sim;
    return nbody_read_checkpoint(sim->checkpoint, &n->desc, n->model, &sim->record,
                                 &n->particles.log, &n->progress);
}

static fm_status begin_checkpoint(sim_run *sim, fm_checkpoint_writer *writer, const char *path)
{
    nbody_run *n = (nbody_run *)sim;
    if (sim->last_step == 0) /* no step has written the start */
        FM_TRY(follow_if_due(n));
    n->progress.pace = fm_nbody_get_pace(n->nbody);
    FM_TRY(fm_track_secure(&n->progress.track, &sim->folder));
    return nbody_begin_checkpoint(writer, path, &n->desc, n->model, sim->record, &n->particles.log,
                                  &n->progress);
}

static fm_status move_state(sim_run *sim, const fm_state_stream *stream)
{
    nbody_run *n = (nbody_run *)sim;
    return fm_nbody_move_state(n->nbody, &n->progress.pace, stream);
}

/* Of the bodies as they were last read. */
static fm_status save_picture(const nbody_run *n, const char *path, double reach)
{
    enum {
        LONGEST_LABEL = 20
    };
    char labels[FM_MOST_TRAILS][LONGEST_LABEL + 1];
    const char *names[FM_MOST_TRAILS], *cursor = NULL;
    size_t count = n->table.count;
    bool is_small = count <= FM_MOST_TRAILS,
         is_galaxies = n->model && strcmp(n->model, "galaxies") == 0;
    for (size_t i = 0; is_small && i < count; i++) {
        snprintf(labels[i], sizeof labels[i], "%s", fm_next_body_name(&n->table, &cursor));
        names[i] = labels[i];
    }
    fm_bodies_picture picture = { n->now,
                                  count,
                                  .colour_count = is_galaxies ? 2
                                                  : is_small  ? count
                                                              : 0,
                                  is_small ? names : NULL,
                                  &n->progress.trails,
                                  { n->units->axis_labels[0], n->units->axis_labels[1] },
                                  n->scale > 0 ? n->scale : reach,
                                  info_of(n).time };
    fm_image image = { 0 };
    return fm_png_save(path, fm_bodies_draw(&picture, &image), &image);
}

static fm_status save_frame(sim_run *sim, const fm_path *paths)
{
    nbody_run *n = (nbody_run *)sim;
    FM_TRY(follow_if_due(n));
    FM_TRY(read_bodies(n));
    return save_picture(n, paths->text, n->first_reach);
}

static fm_status watch(sim_run *sim, fm_subject **subject)
{
    nbody_run *n = (nbody_run *)sim;
    return fm_nbody_watch(n->nbody, n->scale > 0 ? n->scale : n->first_reach, subject);
}

static const sim_kind kind = {
    .on_divergence = "Try a smaller --dt or some --softening",
    .rate_unit = "G pairs/s",
    .allows_zero_steps = true,
    .position = position,
    .advance = particles_advance,
    .read_checkpoint = read_checkpoint,
    .begin_checkpoint = begin_checkpoint,
    .move_state = move_state,
    .save_tables = particles_save_tables,
    .save_pictures = save_frame,
    .watch = watch,
};

static const particle_kind bodies_kind = {
    step, measure, "Try a smaller --dt or more --softening, and check that --g suits the units"
};

static fm_status read_file(cli *run, nbody_run *n, const cli_text *text)
{
    const char *path = run->arguments[0];
    fm_text_options options;
    FM_TRY(cli_text_options(text, 0, &options));
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return FM_FAIL(FM_E_ARGUMENT, "%s: %s. The built-in systems are plummer and galaxies", path,
                       strerror(errno));
    fm_status status = fm_bodies_read(file, options, &n->table);
    if (file != stdin)
        fclose(file);
    return fm_about(path, status);
}

static fm_status make_model(nbody_run *n, size_t count)
{
    FM_TRY(fm_bodies_new(count, &n->table));
    if (strcmp(n->model, "plummer") == 0)
        fm_plummer_sphere(n->table.bodies, count);
    else
        fm_colliding_galaxies(n->table.bodies, count, n->desc.softening);
    /* So that it stays in balance under any G. */
    for (size_t i = 0; i < 3 * count; i++)
        n->table.bodies[i / 3].velocity[i % 3] *= sqrt(g_of(n));
    return FM_OK;
}

static fm_status parse(cli *run, nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    struct {
        const char *dt, *bodies, *g, *softening, *precision, *every, *units, *track, *scale;
    } text = { 0 };
    cli_text marks = { 0 };
    bool fixed_step = false;
    FM_TRY(sim_parse(sim,
                     (cli_option[]){ { "dt", .value = &text.dt },
                                     { "bodies", .value = &text.bodies },
                                     { "g", .value = &text.g },
                                     { "units", .value = &text.units },
                                     { "track", .value = &text.track },
                                     { "scale", .value = &text.scale },
                                     { "softening", .value = &text.softening },
                                     { "precision", .value = &text.precision },
                                     { "energy-every", .value = &text.every },
                                     { "fixed-step", .flag = &fixed_step },
                                     { "delimiter", .value = &marks.delimiter },
                                     { "decimal", .value = &marks.decimal },
                                     { 0 } },
                     "the bodies"));
    const char *name = run->arguments[0];
    n->model = strcmp(name, "plummer") == 0 || strcmp(name, "galaxies") == 0 ? name : NULL;
    int units;
    FM_TRY(cli_choose("--units", text.units, unit_names, &units));
    if (text.units && text.g)
        return FM_FAIL(FM_E_ARGUMENT, "give --units or --g, not both");
    n->units = &systems[units + 1];
    n->desc = (fm_nbody_desc){ sizeof n->desc, .g = n->units->g,
                               .softening = n->model ? fm_model_softening : 0, .dt = 0.01,
                               .fixed_step = fixed_step };
    int64_t count = 4096;

    FM_TRY(cli_real("--dt", text.dt, -1e100, 1e100, &n->desc.dt));
    FM_TRY(cli_real("--g", text.g, 0, 1e100, &n->desc.g));
    FM_TRY(cli_real("--softening", text.softening, 0, 1e100, &n->desc.softening));
    FM_TRY(cli_real("--scale", text.scale, 1e-100, 1e100, &n->scale));
    FM_TRY(cli_whole("--track", text.track, 1, 1000000000000000, &n->track_interval));
    FM_TRY(cli_whole("--bodies", text.bodies, 2, FM_MOST_BODIES, &count));
    FM_TRY(cli_choose_precision(text.precision, &n->desc.precision));
    n->desc.g = n->desc.g == 0 ? FM_NO_GRAVITY : n->desc.g;
    n->particles.drift_is_fatal = !fixed_step;
    if (n->desc.dt == 0)
        return FM_FAIL(FM_E_ARGUMENT, "--dt cannot be 0");
    FM_TRY(n->model ? make_model(n, (size_t)count) : read_file(run, n, &marks));
    if (!n->model && (text.bodies || !text.dt || (!sim->has_total && !sim->is_endless)))
        return FM_FAIL(FM_E_ARGUMENT, "%s",
                       text.bodies
                           ? "--bodies is for plummer and galaxies; a file has its own count"
                           : "a file of bodies needs --dt and --steps");
    n->desc.bodies = fm_span_of(n->table.bodies, n->table.count * sizeof(fm_body));
    sim->total = sim->has_total ? sim->total : 1000;

    /* A row costs as much as a step, and ten thousand are plenty. */
    fm_energy_log *log = &n->particles.log;
    *log = (fm_energy_log){ .interval = 10, .dt = n->desc.dt };
    while (log->interval * 100000 <= sim->total)
        log->interval *= 10;
    FM_TRY(cli_whole("--energy-every", text.every, 1, 1000000000000000, &n->energy_interval));
    log->interval = n->energy_interval ? n->energy_interval : log->interval;
    return FM_OK;
}

static fm_status save_results(nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    FM_TRY(follow_if_due(n));
    FM_TRY(fm_track_secure(&n->progress.track, &sim->folder));
    FM_TRY(read_bodies(n));
    double reach = fm_bodies_reach(n->now, n->table.count);
    FM_TRY(save_picture(n, fm_run_file(&sim->folder, "bodies.png").text,
                        n->progress.trails.marks ? fmax(reach, n->first_reach) : reach));
    FM_TRY(fm_bodies_save(fm_run_file(&sim->folder, "final.csv").text, &n->table, n->now));
    fm_nbody_info info = info_of(n);
    json_object_update_new(
        sim->run->report,
        json_pack("{si sf sf sf ss sf}", "bodies", (int)n->table.count, "g", g_of(n), "softening",
                  n->desc.softening, "time", info.time, "precision",
                  info.precision == FM_PRECISION_EXTENDED ? "extended" : "single",
                  "pairs_per_second", sim_rate(sim) * 1e9));
    return sim_save_summary(sim);
}

static fm_status open_folder(nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    fm_trails *trails = &n->progress.trails;
    fm_track *track = &n->progress.track;
    *trails = (fm_trails){ .interval = 1, .unit = n->first_reach, .dt = n->desc.dt };
    if (n->table.count <= FM_MOST_TRAILS) {
        trails->marks = calloc(FM_MOST_MARKS * n->table.count, sizeof *trails->marks);
        if (!trails->marks)
            return FM_OUT_OF_MEMORY();
    }
    FM_TRY(sim_open_folder(sim));
    track->interval = n->track_interval ? n->track_interval : track->interval;
    return sim->checkpoint && track->interval ? fm_track_resume(track, &sim->folder) : FM_OK;
}

static fm_status simulate(cli *run, nbody_run *n)
{
    sim_run *sim = &n->particles.sim;
    size_t twins[2];
    FM_TRY(parse(run, n));
    fm_status status = fm_nbody_check(&n->desc, twins);
    FM_TRY(fm_about(run->arguments[0], name_pair(n, twins, status)));
    sim->work_per_step = 1e-9 * (double)n->table.count * (double)n->table.count;
    n->first_reach = fm_bodies_reach(n->table.bodies, n->table.count);
    FM_TRY(open_folder(n));
    if (n->energy_interval && n->energy_interval != n->particles.log.interval)
        fm_warn("the energy stays at every %.0f steps, as this run began",
                (double)n->particles.log.interval);

    fm_body centre = fm_centre_of(n->table.bodies, n->table.count);
    for (int axis = 0; axis < 3; axis++)
        n->particles.log.bulk += centre.mass * pow(centre.velocity[axis], 2) / 2;
    n->desc.expected_steps = sim->total - sim->first_step;
    n->now = malloc(n->desc.bodies.bytes);
    if (!n->now)
        return FM_OUT_OF_MEMORY();
    FM_TRY(sim_open_device(sim, n->desc.precision == FM_PRECISION_EXTENDED ? &fm_nbody_extended_job
                                                                           : &fm_nbody_job));
    FM_TRY(fm_nbody_new(run->device, &n->nbody, &n->desc));
    FM_TRY(particles_loop(&n->particles));
    return save_results(n);
}

static fm_status run_nbody(cli *run)
{
    nbody_run n = { .particles = { { run, &kind }, &bodies_kind } };
    fm_status status = simulate(run, &n);
    fm_track_close(&n.progress.track, &n.particles.sim.folder);
    status = sim_close(&n.particles.sim, status);
    free(n.progress.trails.marks);
    fm_nbody_destroy(&n.nbody);
    free(n.now);
    free(n.particles.log.rows);
    fm_bodies_free(&n.table);
    return status;
}

const cli_command cli_nbody[] = { { "nbody",
                                    "bodies under their own gravity",
                                    help,
                                    run_nbody,
                                    &fm_nbody_job,
                                    { &fm_nbody_extended_job, &fm_nbody_survey_job },
                                    fm_bench_nbody,
                                    .files = { "final.csv", "bodies.png", "energy.csv",
                                               "energy.png", FM_TRACK_NAME },
                                    .series = { "bodies" } },
                                  { 0 } };
