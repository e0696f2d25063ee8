#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/lbm_run.h"
#include "sim/lbm/job.h"

static const char help[] =
    "usage: fragmill lbm SCENE -o DIR\n\n"
    "Simulates a flow in two dimensions, and writes its fields, pictures and forces to DIR.\n"
    "SCENE is a .json file, or one of:\n"
    "  cavity     a box whose lid slides to the right\n"
    "  channel    flow between two walls\n"
    "  cylinder   a cylinder in a channel, as in Schaefer and Turek's benchmark\n"
    "  tunnel     a wind tunnel with an even stream, for your own --obstacle\n\n"
    "  --re R               the Reynolds number\n"
    "  --size WxH           the grid, in cells\n"
    "  --steps N            the total; otherwise until the flow settles or has run long enough\n"
    "  --obstacle MASK.png  a picture of the whole domain, with the obstacle dark on white\n"
    "  --length CELLS       what Re and the coefficients refer to; the obstacle's height unless "
    "given\n"
    "  --lattice-speed U    the reference speed in cells per step: lower is more exact, and "
    "slower\n"
    "  --collision NAME     regularised (the default), bgk or trt\n"
    "  --smagorinsky C      model eddies smaller than a cell, for high Reynolds numbers: try 0.14\n"
    "  --walls KIND         interpolated (the default) or staircase\n"
    "  --storage KIND       single (the default) or half: faster on a GPU, and less "
    "exact\n" SIM_HELP
    "  --variant NAME       block, cell or split, in place of the tuner's choice\n\n"
    "Example:\n  fragmill lbm cavity --re 100 --size 64x64 -o cavity\n";

static fm_status parse_size(cli *run, const char *text, fm_scene_changes *changes)
{
    if (!text)
        return FM_OK;
    char *end;
    double width = (double)strtol(text, &end, 10);
    double height = *end == 'x' || *end == 'X' ? (double)strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "--size takes WxH, such as 440x82, not '%s'",
                       text);
    FM_TRY(fm_lbm_check_size(width, height, &run->error));
    changes->width = (int)width;
    changes->height = (int)height;
    return FM_OK;
}

static fm_status parse(cli *run, lbm_run *flow)
{
    static const char *const storages[] = { "single", "half", NULL };
    struct {
        const char *re, *size, *collision, *smagorinsky, *walls, *storage, *length, *speed;
    } text = { 0 };
    fm_scene_changes changes = { .smagorinsky = -1 };
    FM_TRY(sim_parse(&flow->sim,
                     (cli_option[]){ { "re", .value = &text.re },
                                     { "size", .value = &text.size },
                                     { "obstacle", .value = &changes.obstacle },
                                     { "length", .value = &text.length },
                                     { "lattice-speed", .value = &text.speed },
                                     { "collision", .value = &text.collision },
                                     { "smagorinsky", .value = &text.smagorinsky },
                                     { "walls", .value = &text.walls },
                                     { "storage", .value = &text.storage },
                                     { 0 } },
                     "a scene"));
    int storage;
    FM_TRY(cli_real(run, "--re", text.re, 1e-6, 1e9, &changes.reynolds));
    FM_TRY(cli_real(run, "--length", text.length, 1, 1e5, &changes.length));
    FM_TRY(cli_real(run, "--lattice-speed", text.speed, 1e-6, 1e3, &changes.lattice_speed));
    FM_TRY(parse_size(run, text.size, &changes));
    FM_TRY(cli_choose(run, "--collision", text.collision, fm_collision_names, &changes.collision));
    FM_TRY(cli_real(run, "--smagorinsky", text.smagorinsky, 0, 1, &changes.smagorinsky));
    FM_TRY(cli_choose(run, "--walls", text.walls, fm_wall_names, &changes.staircase));
    FM_TRY(cli_choose(run, "--storage", text.storage, storages, &storage));
    FM_TRY(fm_scene_load(run->arguments[0], &changes, &flow->scene, &run->error));
    flow->picture = changes.obstacle;
    flow->scene.desc.half_storage = storage == 1;
    flow->sim.total = flow->scene.steps = flow->sim.total ? flow->sim.total : flow->scene.steps;
    return FM_OK;
}

static fm_status check_scene(cli *run, const fm_scene *scene, const char *picture)
{
    const fm_lbm_desc *desc = &scene->desc;
    if (!run->quiet) {
        cli_note(run,
                 "%dx%d cells, Re %.6g, tau %.5g, lattice speed %.3g, Mach %.3f, %.4g cells per %s",
                 desc->width, desc->height, scene->reynolds, fm_scene_tau(scene), scene->speed,
                 fm_scene_peak_speed(scene) * sqrt(3), scene->length,
                 scene->outline.levels ? "diameter" : "length");
        if (scene->si)
            cli_note(run, "dx %.6g m, dt %.6g s", scene->dx, scene->dt);
        if (scene->slowed)
            cli_note(run,
                     "the lattice speed was lowered to keep tau at 2, so this takes more steps");
    }
    fm_status status = fm_scene_judge(scene, &run->error);
    if (status == FM_OK) {
        sim_show_warnings(run, &run->error);
        status = fm_lbm_check_desc(desc, &run->error);
        if (status != FM_OK && picture && strstr(run->error.text, "obstacle"))
            fm_error_append(&run->error, ". It is what %s has dark on white", picture);
    }
    return status ? FM_FAIL(&run->error, status, "%s: %s", run->arguments[0], run->error.text)
                  : FM_OK;
}

static fm_status read_checkpoint(sim_run *sim)
{
    lbm_run *flow = (lbm_run *)sim;
    return fm_lbm_checkpoint_read(sim->checkpoint, &flow->scene, &sim->record, &flow->history,
                                  &sim->run->error);
}

static fm_status load_checkpoint(sim_run *sim)
{
    return fm_lbm_checkpoint_load(sim->checkpoint, &sim->record, ((lbm_run *)sim)->lbm);
}

static fm_status save_checkpoint(sim_run *sim, const char *path)
{
    lbm_run *flow = (lbm_run *)sim;
    FM_TRY(fm_lbm_check_sane(flow->lbm));
    FM_TRY(sim_begin_writing(sim));
    return fm_lbm_checkpoint_save(path, &flow->scene, &sim->record, &flow->history, flow->lbm);
}

static const sim_kind kind = {
    .series = (const char *const[]){ "speed", "vorticity", NULL },
    .on_divergence = "Try a larger --size, a lower --re or --smagorinsky 0.14; or, where the flow "
                     "squeezes through a gap, a lower --lattice-speed",
    .rate_unit = "MLUPS",
    .read_checkpoint = read_checkpoint,
    .load_checkpoint = load_checkpoint,
    .save_checkpoint = save_checkpoint,
    .advance = lbm_advance,
    .save_tables = lbm_save_forces,
    .save_pictures = lbm_save_frame,
};

static fm_status simulate(cli *run, lbm_run *flow)
{
    sim_run *sim = &flow->sim;
    fm_lbm_desc *desc = &flow->scene.desc;
    FM_TRY(parse(run, flow));
    FM_TRY(check_scene(run, &flow->scene, flow->picture));
    flow->history.forces.interval = fm_force_interval(&flow->scene);
    FM_TRY(sim_open_folder(sim));
    sim->last_step = lbm_last_step(&flow->scene);
    sim->settled = sim->total ? NULL : &flow->history.settled;
    sim->work_per_step = 1e-6 * desc->width * desc->height;
    desc->expected_steps = sim->last_step - sim->first_step;
    FM_TRY(cli_open(run, false));
    FM_TRY(cli_from_device(run, fm_lbm_new_with(run->device, &flow->lbm, desc,
                                                sim_wanted_variant(sim), sim->variant != NULL)));
    sim->steps_done = &flow->lbm->steps;
    sim->subject = fm_watch_flow(&flow->live, flow->lbm, &flow->scene, &flow->history);
    FM_TRY(sim_loop(sim, fm_lbm_variants[flow->lbm->variant].name));
    return lbm_save_results(flow);
}

static fm_status run_lbm(cli *run)
{
    lbm_run flow = { .sim = { run, &kind }, .change = nan("") };
    fm_status status = simulate(run, &flow);
    fm_lbm_destroy(&flow.lbm);
    fm_scene_free(&flow.scene);
    free(flow.history.forces.samples);
    return sim_close(&flow.sim, status);
}

const cli_command cli_lbm = { "lbm", "fluid flow in two dimensions, by lattice Boltzmann", help,
                              run_lbm };
