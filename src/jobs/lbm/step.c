/* The passes of a time step. */
#include <math.h>

#include "compat/os.h"
#include "jobs/lbm/lattice.h"

/* It starts and ends with no acceleration, so it sets off hardly any sound. */
static float ramp_at(const fm_lbm *lbm)
{
    double t = fmin(1, (double)(lbm->steps + 1) / fmax(1, (double)lbm->desc.ramp_steps));
    return (float)(t * t * (3 - 2 * t));
}

fm_pass fm_lbm_pass(const fm_lbm *lbm, const fm_lbm_tile *tile, fm_program *program)
{
    const fm_lbm_desc *desc = &lbm->desc;
    const fm_lbm_variant *layout = &fm_lbm_variants[lbm->variant];
    double tau = fm_lbm_tau(desc->viscosity);
    return (fm_pass){
        .program = program,
        .inputs = { { "state", tile->state[lbm->current] },
                    { "rule_places", &tile->rule_places },
                    { "walls", &tile->rules[0] },
                    { "pushes", &tile->rules[2] },
                    { "on_obstacle", &tile->rules[4] } },
        .uniforms = { { "origin", { (float)tile->own.x, (float)tile->own.y } },
                      { "relaxation_time", { (float)tau } },
                      { "even_rate", { (float)(1 / tau) } },
                      { "odd_rate", { (float)(1 / fm_lbm_odd_tau(tau)) } },
                      { "eddy_factor", { (float)(18 * desc->smagorinsky * desc->smagorinsky) } },
                      { "force", { (float)desc->force[0], (float)desc->force[1] } },
                      { "ramp", { ramp_at(lbm) } },
                      { "splitter", { 8192 } },
                      { "splitter_again", { 8192 } } },
        .targets = tile->state[!lbm->current],
        .target_count = layout->textures,
        .area = tile->own,
        .cost = 20 * FM_FETCH_COST * layout->side,
    };
}

static fm_status step_tile(fm_lbm *lbm, const fm_lbm_tile *tile)
{
    fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.bulk);
    if (!tile->all_edges)
        FM_TRY(fm_pass_run(lbm->device, &pass));
    pass.program = lbm->programs.edges[0];
    return fm_pass_run_over(lbm->device, &pass, tile->edges, tile->edge_count);
}

static fm_status step_tile_in_parts(fm_lbm *lbm, const fm_lbm_tile *tile)
{
    fm_pass stream = fm_lbm_pass(lbm, tile, lbm->programs.bulk), collide = stream;
    FM_TRY(fm_pass_run(lbm->device, &stream));
    collide.program = lbm->programs.collide;
    collide.inputs[0].textures = stream.targets;
    collide.targets = tile->state[lbm->current];
    stream.target_count = 1;
    for (int part = 0; part < 2; part++, stream.targets++) {
        stream.program = lbm->programs.edges[part];
        FM_TRY(fm_pass_run_over(lbm->device, &stream, tile->edges, tile->edge_count));
    }
    return fm_pass_run(lbm->device, &collide);
}

static fm_status step(fm_lbm *lbm)
{
    bool split = fm_lbm_variants[lbm->variant].split;
    for (int i = 0; i < lbm->tile_count; i++)
        FM_TRY((split ? step_tile_in_parts : step_tile)(lbm, &lbm->tiles[i]));
    lbm->current ^= !split;
    lbm->steps++;
    return fm_grid_exchange(lbm->device, &lbm->state[lbm->current]);
}

/* The pass layer would report, and so perhaps cancel, in the middle of a step. */
static fm_status report(fm_device *device, int64_t done, int64_t total)
{
    fm_progress_start(device, "lbm", (double)total);
    device->progress.done = (double)done;
    fm_status status = fm_progress_report(device);
    fm_progress_start(device, NULL, 0);
    return status;
}

fm_status fm_lbm_advance(fm_lbm *lbm, int64_t steps)
{
    enum {
        STEPS_BETWEEN_CHECKS = 250
    };
    const double seconds_between_reports = 0.05;
    if (lbm->diverged)
        return fm_lbm_check_sane(lbm);
    const char *outer_task = lbm->device->progress.task;
    double reported = fm_os_seconds();
    for (int64_t done = 1; done <= steps; done++) {
        FM_TRY(step(lbm));
        if (lbm->steps - lbm->sane_at >= STEPS_BETWEEN_CHECKS)
            FM_TRY(fm_lbm_check_sane(lbm));
        if (!outer_task && fm_os_seconds() - reported >= seconds_between_reports) {
            FM_TRY(report(lbm->device, done, steps));
            reported = fm_os_seconds();
        }
    }
    return FM_OK;
}
