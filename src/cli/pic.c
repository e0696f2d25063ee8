#include <math.h>
#include <stdlib.h>

#include "cli/particle_run.h"
#include "io/pic/pictures.h"
#include "io/pic/scene.h"
#include "live/plasma.h"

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
    fm_pic pic;
    fm_pic_totals totals;
    float *grids;
    fm_live_plasma live;
} pic_run;

static json_t *physics(const particle_run *particles)
{
    return fm_plasma_physics(&((const pic_run *)particles)->scene.desc);
}

static fm_status step(particle_run *particles, int64_t steps)
{
    return fm_pic_advance(&((pic_run *)particles)->pic, steps);
}

static fm_status measure(particle_run *particles, fm_energy *energy)
{
    pic_run *p = (pic_run *)particles;
    FM_TRY(fm_pic_measure(&p->pic, &p->totals));
    *energy = p->totals.energy;
    return FM_OK;
}

static fm_status move_state(particle_run *particles, const fm_state_stream *stream)
{
    return fm_pic_move_state(&((pic_run *)particles)->pic, stream);
}

static fm_status draw(pic_run *p, const fm_path *paths)
{
    FM_TRY(fm_pic_read_grids(&p->pic, p->grids));
    FM_TRY(sim_begin_writing(&p->particles.sim));
    FM_TRY(fm_plasma_save_phase_space(paths[0].text, &p->pic));
    return fm_plasma_save_field(paths[1].text, &p->pic, p->grids);
}

static fm_status save_pictures(sim_run *sim, const fm_path *paths)
{
    FM_TRY(fm_device_enter(sim->run->device));
    return fm_device_leave(sim->run->device, draw((pic_run *)sim, paths));
}

static const sim_kind kind = {
    .series = (const char *const[]){ "phase", "field", NULL },
    .on_divergence = "Try a smaller --dt",
    .rate_unit = "M particle-steps/s",
    .read_checkpoint = particles_read_checkpoint,
    .load_checkpoint = particles_load_checkpoint,
    .save_checkpoint = particles_save_checkpoint,
    .advance = particles_advance,
    .save_tables = particles_save_tables,
    .save_pictures = save_pictures,
};

static const particle_kind plasma_kind = {
    physics, step, measure, move_state, "Try more --cells or --particles, or a smaller --dt", true
};

static fm_status parse_cells(cli *run, const char *text, int cells[2])
{
    if (!text)
        return FM_OK;
    char *end;
    long across = strtol(text, &end, 10),
         up = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 1;
    if (*end || across < 4 || (up < 4 && up != 1) || FM_MAX(across, up) > FM_MOST_CELLS_ALONG)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "--cells takes N or NxN, each from 4 to %d, not '%s'", FM_MOST_CELLS_ALONG,
                       text);
    cells[0] = (int)across;
    cells[1] = (int)up;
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
    FM_TRY(cli_real(run, "--k", k, 1e-4, 1e4, &changes.k));
    FM_TRY(cli_real(run, "--amplitude", amplitude, -0.9, 0.9, &changes.amplitude));
    FM_TRY(cli_real(run, "--dt", dt, 1e-6, 1e6, &changes.dt));
    FM_TRY(cli_whole(run, "--particles", particles, 1, FM_MOST_PARTICLES, &changes.particles));
    FM_TRY(parse_cells(run, cells, changes.cells));
    fm_status status = fm_plasma_load(run->arguments[0], &changes, &p->scene, &run->error);
    if (status == FM_OK && !sim->total && !sim->is_endless && !(sim->total = p->scene.steps))
        status = FM_FAIL(&run->error, FM_E_ARGUMENT, "it has no \"steps\", so give --steps");
    if (status == FM_OK)
        status = fm_plasma_judge(&p->scene.desc, &run->error);
    if (status != FM_OK)
        return FM_FAIL(&run->error, status, "%s: %s", run->arguments[0], run->error.text);
    sim_show_warnings(run, &run->error);
    return FM_OK;
}

static fm_status start(pic_run *p, fm_device *device)
{
    const fm_pic_desc *desc = &p->scene.desc;
    FM_TRY(fm_force_variant(device, &fm_pic_job, p->particles.sim.variant));
    FM_TRY(fm_choose_variant(device, &fm_pic_job, 0, 0, &(int){ 0 }));
    FM_TRY(fm_pic_start(&p->pic, device, desc));
    p->grids = calloc((size_t)desc->cells[0] * (size_t)desc->cells[1], sizeof(float[3]));
    return p->grids ? FM_OK : FM_OUT_OF_MEMORY(&device->error);
}

static fm_status save_results(pic_run *p)
{
    sim_run *sim = &p->particles.sim;
    const fm_pic_desc *desc = &p->scene.desc;
    FM_TRY(save_pictures(sim, (fm_path[]){ fm_run_file(&sim->folder, "phase.png"),
                                           fm_run_file(&sim->folder, "field.png") }));
    size_t width = (size_t)desc->cells[0], height = (size_t)desc->cells[1], cells = width * height;
    fm_host_array field = { 3, { 2, height, width }, 2 * cells, p->grids };
    fm_host_array charge = { 2, { height, width }, cells, p->grids + 2 * cells };
    if (height == 1) {
        field = (fm_host_array){ 1, { width }, width, field.values };
        charge = (fm_host_array){ 1, { width }, width, charge.values };
    }
    FM_TRY(sim_save_array(sim, "field.npy", &field));
    FM_TRY(sim_save_array(sim, "charge.npy", &charge));
    json_object_update_new(sim->run->report,
                           json_pack("{sI s[ii] s[ff] sf sf s[ff] sf}", "particles",
                                     (json_int_t)fm_pic_particles(desc), "cells", desc->cells[0],
                                     desc->cells[1], "size", desc->size[0], desc->size[1],
                                     "plasma_frequency", fm_plasma_frequency(desc), "charge",
                                     p->totals.charge, "momentum", p->totals.momentum[0],
                                     p->totals.momentum[1], "particle_steps_per_second",
                                     sim_rate(sim) * 1e6));
    return sim_save_summary(sim);
}

static fm_status simulate(cli *run, pic_run *p)
{
    sim_run *sim = &p->particles.sim;
    FM_TRY(parse(run, p));
    int64_t particles = fm_pic_particles(&p->scene.desc);
    p->particles.state_size = 4 * particles;
    p->particles.log = (fm_energy_log){ .interval = 1, .dt = p->scene.desc.dt };
    sim->work_per_step = 1e-6 * (double)particles;
    FM_TRY(sim_open_folder(sim));
    FM_TRY(cli_open(run, false));
    FM_TRY(cli_from_device(run, fm_device_enter(run->device)));
    FM_TRY(cli_from_device(run, fm_device_leave(run->device, start(p, run->device))));
    sim->subject = fm_watch_plasma(&p->live, &p->pic);
    FM_TRY(particles_loop(&p->particles, fm_pic_job.variant_name(0)));
    fm_status status = save_results(p);
    return status == FM_OK ? FM_OK : cli_from_device(run, status);
}

static fm_status run_pic(cli *run)
{
    pic_run p = { .particles = { { run, &kind }, &plasma_kind, &p.pic.steps } };
    fm_status status = simulate(run, &p);
    free(p.pic.tiles.tiles); /* its textures go with the device */
    free(p.grids);
    free(p.particles.log.rows);
    return sim_close(&p.particles.sim, status);
}

const cli_command cli_pic = { "pic", "an electrostatic plasma, by particle-in-cell", help,
                              run_pic };
