#include <math.h>
#include <stdlib.h>

#include "app/files/png.h"
#include "app/simulation/particles.h"
#include "jobs/pic/unstable.h"

static const char help[] =
    "usage: fragmill pic SCENE -o DIR\n\n"
    "Simulates an electrostatic plasma in a periodic box of one or two dimensions, and writes its\n"
    "energy, field and pictures to DIR. Electrons of density 1 have a plasma frequency of 1.\n"
    "SCENE is a .json file, or one of:\n"
    "  landau       a wave in warm electrons, which fades without collisions\n"
    "  two-stream   two cold beams at speeds of 1 and -1, which roll each other up\n\n"
    "  --k K                their wavenumber: 0.5 and 0.612 unless given\n"
    "  --amplitude A        of the ripple in their density: 0.01 and 1e-5 unless given\n"
    "  --particles N        in all, as in 16e6\n"
    "  --cells N|NxN        the grid; with two numbers, the box has two dimensions\n"
    "  --dt T               the time step; 0.1 unless given\n"
    "  --steps N            the total\n" SIM_HELP "\n"
    "Example:\n  fragmill pic two-stream --steps 400 -o beams\n";

typedef struct pic_run {
    particle_run particles;
    fm_plasma_scene scene;
    fm_pic *pic;
    fm_pic_totals totals;
    fm_host_array field, charge;
} pic_run;

/* Checkpoints are compared by these words, so a change here is a new format. */
static json_t *physics_of(const fm_pic_desc *desc)
{
    json_t *physics =
        json_pack("{so so so so}", "grid", json_sprintf("%dx%d", desc->cells[0], desc->cells[1]),
                  "box", json_sprintf("%.9g by %.9g", desc->box[0], desc->box[1]), "time step",
                  json_sprintf("%.9g", desc->dt), "number of species",
                  json_sprintf("%d", fm_species_count(desc)));
    for (int i = 0; i < fm_species_count(desc); i++) {
        const fm_species *s = &desc->species[i];
        char key[32];
        snprintf(key, sizeof key, "species %d", i + 1);
        json_object_set_new(
            physics, key,
            json_sprintf(
                "%.0f particles of charge %.9g, mass %.9g, density %.9g, thermal speed %.9g, "
                "drift (%.9g, %.9g), amplitude %.9g and mode (%d, %d)",
                (double)s->particles, s->charge, s->mass, s->density, s->thermal_speed, s->drift[0],
                s->drift[1], s->amplitude, s->mode[0], s->mode[1]));
    }
    return physics;
}

static sim_position position(const sim_run *sim)
{
    return (sim_position){ fm_pic_steps_done(((const pic_run *)sim)->pic),
                           fm_variant_name(&fm_pic_job, 0) };
}

static fm_status step(particle_run *particles, int64_t steps)
{
    return fm_pic_step(((pic_run *)particles)->pic, steps);
}

static fm_status measure(particle_run *particles, fm_energy *energy)
{
    pic_run *p = (pic_run *)particles;
    FM_TRY(fm_pic_get_totals(p->pic, &p->totals));
    *energy = (fm_energy){ p->totals.kinetic_energy, p->totals.field_energy };
    return FM_OK;
}

static fm_status read_checkpoint(sim_run *sim)
{
    pic_run *p = (pic_run *)sim;
    json_t *header;
    fm_status status = fm_checkpoint_open(sim->checkpoint, "pic", physics_of(&p->scene.desc),
                                          &sim->record, &header);
    if (status == FM_OK)
        status = fm_energy_log_read(sim->checkpoint, header, sim->record.steps,
                                    4 * fm_pic_particles(&p->scene.desc), &p->particles.log);
    json_decref(header);
    return status;
}

static fm_status begin_checkpoint(sim_run *sim, fm_checkpoint_writer *writer, const char *path)
{
    pic_run *p = (pic_run *)sim;
    return fm_energy_checkpoint_begin(writer, path, "pic", &sim->record, &p->particles.log,
                                      json_pack("{so}", "physics", physics_of(&p->scene.desc)));
}

static fm_status move_state(sim_run *sim, const fm_state_stream *stream)
{
    return fm_pic_move_state(((pic_run *)sim)->pic, sim->record.steps, stream);
}

static fm_status save_pictures(sim_run *sim, const fm_path *paths)
{
    pic_run *p = (pic_run *)sim;
    fm_image image = { 0 };
    FM_TRY(fm_pic_read(p->pic, fm_span_of(p->field.values, p->field.count * sizeof(float)),
                       fm_span_of(p->charge.values, p->charge.count * sizeof(float))));
    FM_TRY(fm_png_save(paths[0].text, fm_pic_draw_phase_space(p->pic, &image), &image));
    return fm_png_save(paths[1].text, fm_pic_draw_field(p->pic, p->field.values, &image), &image);
}

static fm_status watch(sim_run *sim, fm_subject **subject)
{
    return fm_pic_watch(((pic_run *)sim)->pic, subject);
}

static const sim_kind kind = {
    .on_divergence = "Try a smaller --dt",
    .rate_unit = "M particle-steps/s",
    .position = position,
    .advance = particles_advance,
    .read_checkpoint = read_checkpoint,
    .begin_checkpoint = begin_checkpoint,
    .move_state = move_state,
    .save_tables = particles_save_tables,
    .save_pictures = save_pictures,
    .watch = watch,
};

static const particle_kind plasma_kind = { step, measure,
                                           "Try more --cells or --particles, or a smaller --dt",
                                           true };

static fm_status parse_cells(const char *text, int cells[2])
{
    long size[3];
    if (!text)
        return FM_OK;
    if (!cli_read_size(text, size) || size[2] || size[0] < 4 || (size[1] > 1 && size[1] < 4) ||
        FM_MAX(size[0], size[1]) > FM_MOST_CELLS_ALONG)
        return FM_FAIL(FM_E_ARGUMENT, "--cells takes N or NxN, each from 4 to %d, not '%s'",
                       FM_MOST_CELLS_ALONG, text);
    cells[0] = (int)size[0];
    cells[1] = (int)FM_MAX(1, size[1]);
    return FM_OK;
}

static fm_status parse(cli *run, pic_run *p)
{
    sim_run *sim = &p->particles.sim;
    const char *k = NULL, *amplitude = NULL, *particles = NULL, *cells = NULL, *dt = NULL;
    fm_plasma_changes changes = { .amplitude = nan("") };
    FM_TRY(sim_parse(sim,
                     (cli_option[]){ { "k", .value = &k },
                                     { "amplitude", .value = &amplitude },
                                     { "particles", .value = &particles },
                                     { "cells", .value = &cells },
                                     { "dt", .value = &dt },
                                     { 0 } },
                     "a scene"));
    FM_TRY(cli_real("--k", k, 1e-4, 1e4, &changes.k));
    FM_TRY(cli_real("--amplitude", amplitude, -0.9, 0.9, &changes.amplitude));
    FM_TRY(cli_real("--dt", dt, 1e-6, 1e6, &changes.dt));
    FM_TRY(cli_whole("--particles", particles, 1, FM_MOST_PARTICLES, &changes.particles));
    FM_TRY(parse_cells(cells, changes.cells));
    fm_status status = fm_plasma_load(run->arguments[0], &changes, &p->scene);
    if (status == FM_OK && !sim->total && !sim->is_endless && !(sim->total = p->scene.steps))
        status = FM_FAIL(FM_E_ARGUMENT, "it has no \"steps\", so give --steps");
    if (status == FM_OK)
        status = fm_plasma_judge(&p->scene.desc);
    return fm_about(run->arguments[0], status);
}

static fm_status save_results(pic_run *p)
{
    sim_run *sim = &p->particles.sim;
    const fm_pic_desc *desc = &p->scene.desc;
    FM_TRY(save_pictures(sim, (fm_path[]){ fm_run_file(&sim->folder, "phase.png"),
                                           fm_run_file(&sim->folder, "field.png") }));
    FM_TRY(sim_save_array(sim, "field.npy", &p->field));
    FM_TRY(sim_save_array(sim, "charge.npy", &p->charge));
    json_object_update_new(
        sim->run->report,
        json_pack("{sI s[ii] s[ff] sf sf s[ff] sf}", "particles",
                  (json_int_t)fm_pic_particles(desc), "cells", desc->cells[0], desc->cells[1],
                  "size", desc->box[0], desc->box[1], "plasma_frequency", fm_plasma_frequency(desc),
                  "charge", p->totals.charge, "momentum", p->totals.momentum[0],
                  p->totals.momentum[1], "particle_steps_per_second", sim_rate(sim) * 1e6));
    return sim_save_summary(sim);
}

static fm_status simulate(cli *run, pic_run *p)
{
    sim_run *sim = &p->particles.sim;
    FM_TRY(parse(run, p));
    int64_t particles = fm_pic_particles(&p->scene.desc);

    p->particles.log = (fm_energy_log){ .interval = 1, .dt = p->scene.desc.dt };
    sim->work_per_step = 1e-6 * (double)particles;
    FM_TRY(sim_open_folder(sim));
    FM_TRY(sim_open_device(sim, &fm_pic_job));
    FM_TRY(fm_pic_new(run->device, &p->pic, &p->scene.desc));
    size_t width = (size_t)p->scene.desc.cells[0], height = (size_t)p->scene.desc.cells[1];
    p->field =
        height > 1 ? (fm_host_array){ 3, { 2, height, width } } : (fm_host_array){ 1, { width } };
    p->charge = height > 1 ? (fm_host_array){ 2, { height, width } } : p->field;
    FM_TRY(fm_host_array_allocate(&p->field));
    FM_TRY(fm_host_array_allocate(&p->charge));
    FM_TRY(particles_loop(&p->particles));
    return save_results(p);
}

static fm_status run_pic(cli *run)
{
    pic_run p = { .particles = { { run, &kind }, &plasma_kind }, .totals.size = sizeof p.totals };
    fm_status status = sim_close(&p.particles.sim, simulate(run, &p));
    fm_pic_destroy(&p.pic);
    fm_host_array_free(&p.field);
    fm_host_array_free(&p.charge);
    free(p.particles.log.rows);
    return status;
}

const cli_command cli_pic[] = { { "pic", "an electrostatic plasma, by particle-in-cell", help,
                                  run_pic, &fm_pic_job, .bench = fm_bench_pic,
                                  .files = { "field.npy", "charge.npy", "phase.png", "field.png",
                                             "energy.csv", "energy.png" },
                                  .series = { "phase", "field" } },
                                { 0 } };
