#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/png.h"
#include "app/lbm/run.h"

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

static fm_status load_picture(void *run, const char *path, fm_image *image)
{
    *image = (fm_image){ 0 };
    FM_TRY(cli_will_read(run, path));
    return fm_png_load(path, true, image);
}

static fm_status load_scene(lbm_run *lbm, bool half_storage)
{
    fm_scene *scene = &lbm->flow.scene;
    fm_scene_free(scene);
    FM_TRY(fm_scene_load(lbm->sim.run->arguments[0], &lbm->changes, scene));
    scene->desc.half_storage = half_storage;
    lbm->sim.total = scene->steps = lbm->sim.total ? lbm->sim.total : scene->steps;
    lbm->flow.forces.interval = fm_force_interval(scene);
    json_decref(lbm->physics);
    lbm->physics = lbm_physics(scene);
    return FM_OK;
}

static fm_status parse(cli *run, lbm_run *lbm)
{
    static const char *const storages[] = { "single", "half", NULL };
    struct {
        const char *re, *size, *collision, *smagorinsky, *walls, *storage, *length, *speed;
    } text = { 0 };
    fm_scene_changes changes = { .smagorinsky = -1, .load_picture = load_picture, .user = run };
    FM_TRY(sim_parse(&lbm->sim,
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
    FM_TRY(cli_real("--re", text.re, 1e-6, 1e9, &changes.reynolds));
    FM_TRY(cli_real("--length", text.length, 1, 1e5, &changes.length));
    FM_TRY(cli_real("--lattice-speed", text.speed, 1e-6, 1e3, &changes.lattice_speed));
    long size[2] = { 0 };
    if (text.size && (!cli_read_size(text.size, size) || size[1] == 0))
        return FM_FAIL(FM_E_ARGUMENT, "--size takes WxH, such as 440x82, not '%s'", text.size);
    changes.width = (double)size[0];
    changes.height = (double)size[1];
    FM_TRY(cli_choose("--collision", text.collision, fm_collision_names, &changes.collision));
    FM_TRY(cli_real("--smagorinsky", text.smagorinsky, 0, 1, &changes.smagorinsky));
    FM_TRY(cli_choose("--walls", text.walls, fm_wall_names, &changes.staircase));
    FM_TRY(cli_choose("--storage", text.storage, storages, &storage));
    lbm->changes = changes;
    return load_scene(lbm, storage == 1);
}

static void describe(const fm_scene *scene)
{
    fm_note("%dx%d cells, Re %.6g, tau %.5g, lattice speed %.3g, Mach %.3f, %.4g cells per %s",
            scene->desc.width, scene->desc.height, scene->reynolds, fm_scene_tau(scene),
            scene->speed, fm_scene_peak_speed(scene) * sqrt(3), scene->length,
            scene->outline.levels ? "diameter" : "length");
    if (scene->si)
        fm_note("dx %.6g m, dt %.6g s", scene->dx, scene->dt);
    if (scene->slowed)
        fm_note("the lattice speed was lowered to keep tau at 2, so this takes more steps");
    if (scene->slowed_for_a_gap)
        fm_note("the lattice speed was lowered to keep the fastest fluid below Mach 0.3. The "
                "results keep the scene's units, in which a step lasts %.3g",
                scene->dt);
}

/* A run goes on at the lattice speed that it began with, even if that does not suit its gaps. */
static fm_status read_checkpoint(sim_run *sim)
{
    lbm_run *lbm = (lbm_run *)sim;
    fm_status status = lbm_read_checkpoint(sim->checkpoint, lbm->physics, &lbm->flow, &sim->record);
    if (status != FM_E_ARGUMENT || !lbm->flow.scene.slowed_for_a_gap)
        return status;
    fm_message difference = *fm_error();
    lbm->changes.ignores_gaps = true;
    FM_TRY(load_scene(lbm, lbm->flow.scene.desc.half_storage));
    rewind(sim->checkpoint);
    if (lbm_read_checkpoint(sim->checkpoint, lbm->physics, &lbm->flow, &sim->record) != FM_OK)
        return FM_FAIL(status, "%s", difference.text);
    fm_note("the checkpoint has another lattice speed, which stays. So the numbers are:");
    describe(&lbm->flow.scene);
    return FM_OK;
}

static fm_flow *flow_of(const sim_run *sim)
{
    return &((lbm_run *)sim)->flow;
}

static sim_position position(const sim_run *sim)
{
    return (sim_position){ fm_lbm_steps_done(flow_of(sim)->lbm),
                           fm_lbm_variant_name(flow_of(sim)->lbm) };
}

static fm_status move_state(sim_run *sim, const fm_state_stream *stream)
{
    return fm_lbm_move_state(flow_of(sim)->lbm, sim->record.steps, stream);
}

static fm_status advance(sim_run *sim, int64_t steps)
{
    return fm_flow_advance(flow_of(sim), steps);
}

static fm_status watch(sim_run *sim, fm_subject **subject)
{
    return fm_flow_watch(flow_of(sim), subject);
}

static const sim_kind kind = {
    .on_divergence = "Try a larger --size, a lower --re or --smagorinsky 0.14; or, where the flow "
                     "squeezes through a gap, a lower --lattice-speed",
    .rate_unit = "MLUPS",
    .position = position,
    .advance = advance,
    .read_checkpoint = read_checkpoint,
    .begin_checkpoint = lbm_begin_checkpoint,
    .move_state = move_state,
    .save_tables = lbm_save_forces,
    .save_pictures = lbm_save_frame,
    .watch = watch,
};

static fm_status simulate(cli *run, lbm_run *lbm)
{
    sim_run *sim = &lbm->sim;
    fm_scene *scene = &lbm->flow.scene;
    FM_TRY(parse(run, lbm));
    describe(scene);
    fm_status status = fm_scene_judge(scene);
    if (status != FM_OK && lbm->changes.obstacle)
        return FM_FAIL(status, "%s, around what %s has dark on white: %s", run->arguments[0],
                       lbm->changes.obstacle, fm_error()->text);
    FM_TRY(fm_about(run->arguments[0], status));
    FM_TRY(sim_open_folder(sim));
    sim->last_step = fm_flow_last_step(scene);
    sim->settled = sim->total ? NULL : &lbm->flow.settled;
    sim->work_per_step = 1e-6 * scene->desc.width * scene->desc.height;
    scene->desc.expected_steps = sim->last_step - sim->first_step;

    FM_TRY(sim_open_device(sim, &fm_lbm_job));
    FM_TRY(fm_lbm_new(run->device, &lbm->flow.lbm, &scene->desc));
    FM_TRY(sim_loop(sim));
    return lbm_save_results(lbm);
}

static fm_status run_lbm(cli *run)
{
    lbm_run lbm = { .sim = { run, &kind }, .flow.change = nan("") };
    fm_status status = sim_close(&lbm.sim, simulate(run, &lbm));
    fm_lbm_destroy(&lbm.flow.lbm);
    fm_scene_free(&lbm.flow.scene);
    free(lbm.flow.forces.samples);
    json_decref(lbm.physics);
    return status;
}

const cli_command cli_lbm[] = { { "lbm",
                                  "fluid flow in two dimensions, by lattice Boltzmann",
                                  help,
                                  run_lbm,
                                  &fm_lbm_job,
                                  { &fm_teaching_job },
                                  fm_bench_lbm,
                                  .files = { "velocity.npy", "density.npy", "pressure.npy",
                                             "fields.vti", "speed.png", "vorticity.png",
                                             "forces.csv" },
                                  .series = { "speed", "vorticity" } },
                                { 0 } };
