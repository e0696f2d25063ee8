/* One flow, from its scene to its results. */
#include "app/lbm/run.h"

static fm_status load_scene(lbm_run *lbm)
{
    fm_scene *scene = &lbm->flow.scene;
    fm_flow_free(&lbm->flow);
    FM_TRY(fm_flow_load(lbm->sim.run->arguments[0], &lbm->changes, &lbm->flow));
    lbm->sim.total = scene->steps = lbm->sim.total ? lbm->sim.total : scene->steps;
    json_decref(lbm->physics);
    lbm->physics = lbm_physics(scene);
    return lbm_apply_options(lbm);
}

/* A run goes on with the lattice speed and the collision that we chose when it began. */
static fm_status adopt_choices(lbm_run *lbm, json_t *theirs)
{
    fm_message difference = *fm_error();
    const char *speed = json_string_value(json_object_get(theirs, "lattice speed"));
    lbm->changes.earlier_speed = speed ? strtod(speed, NULL) : 0;
    lbm->changes.earlier_collision = json_string_value(json_object_get(theirs, "collision"));
    FM_TRY(load_scene(lbm));
    if (lbm_compare_physics(theirs, &lbm->flow.scene, lbm->sim.record.version) != FM_OK)
        return FM_FAIL(FM_E_ARGUMENT, "%s", difference.text);
    fm_note(
        "the checkpoint has another lattice speed or collision, which stays. So the numbers are:");
    lbm_describe(&lbm->flow.scene);
    return FM_OK;
}

static fm_status read_checkpoint(sim_run *sim)
{
    lbm_run *lbm = (lbm_run *)sim;
    json_t *header;
    fm_status status = lbm_open_checkpoint(sim->checkpoint, &sim->record, &header);
    json_t *theirs = json_object_get(header, "physics");
    if (status == FM_OK &&
        lbm_compare_physics(theirs, &lbm->flow.scene, sim->record.version) != FM_OK)
        status = adopt_choices(lbm, theirs);
    if (status == FM_OK)
        status = lbm_read_checkpoint(sim->checkpoint, header, lbm);
    json_decref(header);
    return status;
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
    return fm_lbm_move_state(flow_of(sim)->lbm, sim->record.steps, stream, sim->record.version > 1);
}

static fm_status advance(sim_run *sim, int64_t steps)
{
    return fm_flow_advance(flow_of(sim), steps);
}

static fm_status watch(sim_run *sim, fm_subject **subject)
{
    return fm_flow_watch(flow_of(sim), subject);
}

const sim_kind lbm_kind = {
    .on_divergence = "Try a larger --size, a lower --re or --smagorinsky 0.14; or, where the flow "
                     "squeezes through a gap, a lower --lattice-speed",
    .rate_unit = "MLUPS",
    .position = position,
    .advance = advance,
    .read_checkpoint = read_checkpoint,
    .begin_checkpoint = lbm_begin_checkpoint,
    .move_state = move_state,
    .save_tables = lbm_save_tables,
    .save_pictures = lbm_save_frame,
    .watch = watch,
};

static fm_status judge(const lbm_run *lbm)
{
    const char *name = lbm->sim.run->arguments[0], *obstacle = lbm->changes.obstacle;
    fm_status status = fm_scene_judge(&lbm->flow.scene);
    if (status != FM_OK && obstacle && fm_kind_of_file(obstacle) == FM_PICTURE_FILE)
        return FM_FAIL(status, "%s, around what %s has dark on white: %s", name, obstacle,
                       fm_error()->text);
    return fm_about(name, status);
}

static fm_status simulate(lbm_run *lbm)
{
    sim_run *sim = &lbm->sim;
    fm_scene *scene = &lbm->flow.scene;
    FM_TRY(load_scene(lbm));
    if (!lbm->options->is_sweep || lbm->changes.angle == lbm->options->angles[0])
        lbm_describe(scene);
    FM_TRY(judge(lbm));
    FM_TRY(sim_open_folder(sim));
    sim->last_step = fm_flow_last_step(scene);
    sim->settled = sim->total ? NULL : &lbm->flow.settled;
    sim->work_per_step = 1e-6 * (double)fm_cell_count(&scene->domain);
    scene->domain.expected_steps = sim->last_step - sim->first_step;

    FM_TRY(sim_open_device(sim, fm_lbm_job_for(&scene->domain)));
    FM_TRY(fm_lbm_start(sim->run->device, &lbm->flow.lbm, &scene->domain));
    FM_TRY(sim_loop(sim));
    return lbm_save_results(lbm);
}

fm_status lbm_simulate(lbm_run *lbm)
{
    fm_status status = sim_close(&lbm->sim, simulate(lbm));
    fm_flow_free(&lbm->flow);
    json_decref(lbm->physics);
    free(lbm->frames);
    return status;
}
