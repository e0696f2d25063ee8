/* The passes of a time step. */
#include <math.h>

#include "compat/os.h"
#include "jobs/lbm/lattice.h"

static const char *const side_uniforms[FM_SIDE_UNIFORMS] = { "limits",     "usual_steps",
                                                             "side_steps", "is_outlet",
                                                             "is_mirror",  "backflow_price" };

/* Between tiles, the halo has the neighbours. */
void fm_lbm_describe_sides(const fm_lbm *lbm, fm_lbm_tile *tile)
{
    const fm_domain *domain = &lbm->domain;
    const fm_texture *state = tile->place.planes;
    const double one_step[] = { 1.0 / state->width, 1.0 / state->height,
                                (double)tile->place.pitch / state->height };
    for (int side = 0; side < FM_LBM_SIDES; side++) {
        int axis = side / 2, halo = lbm->state.halo[axis] * lbm->layout->side,
            length = domain->size[axis];
        double outward = side % 2 ? 1 : -1,
               limit = halo - tile->cells.first[axis] + (side % 2 ? length - 1 : 1);
        bool goes_round = fm_is_periodic(domain, axis);
        const double numbers[FM_SIDE_UNIFORMS] = {
            4 * (goes_round && halo ? 2 * length : outward * limit),
            outward * one_step[axis],
            -outward * one_step[axis] * (goes_round ? (double)length / lbm->layout->side : 1),
            domain->sides[side].type == FM_LBM_OUTLET,
            domain->sides[side].type == FM_LBM_SLIP,
            lbm->outlets[side].backflow_price
        };
        for (int i = 0; i < FM_SIDE_UNIFORMS; i++)
            tile->side_numbers[i][fm_side_channel(side)] = numbers[i];
    }
    for (int i = 0; i < FM_SIDE_UNIFORMS; i++)
        tile->sides[i] = (fm_setting){ side_uniforms[i], tile->side_numbers[i], 8 };
}

fm_pass fm_lbm_pass(const fm_lbm *lbm, const fm_lbm_tile *tile, fm_program *program)
{
    const fm_domain *domain = &lbm->domain;
    const double *force = domain->force, tau = fm_lbm_tau(domain->viscosity);
    return (fm_pass){
        .program = program,
        .inputs = { { "state", tile->place.planes },
                    { "rule_places", &tile->rule_places },
                    { "rules", tile->rules },
                    { "outlets", lbm->outlet_state } },
        .uniforms = { { "relaxation_time", { (float)tau } },
                      { "even_rate", { (float)(1 / tau) } },
                      { "odd_rate", { (float)(1 / fm_lbm_odd_tau(domain, tau)) } },
                      { "eddy_factor",
                        { (float)(18 * domain->smagorinsky * domain->smagorinsky) } },
                      { "ramp", { (float)fm_ramp_after(lbm->steps, (double)domain->ramp_steps) } },
                      { "splitter", { 8192 } },
                      { "splitter_again", { 8192 } },
                      { "force", { (float)force[0], (float)force[1], (float)force[2] } },
                      { "pitch", { (float)tile->place.pitch } } },
        .settings = tile->sides,
        .setting_count = FM_SIDE_UNIFORMS,
        .cost = 20 * FM_FETCH_COST * (fm_is_3d(domain) ? 2 : lbm->layout->side),
    };
}

/* Each tile is drawn into the spare, so the grid is stored little more than once. */
static fm_status step_tile(fm_lbm *lbm, int index)
{
    const fm_lbm_tile *tile = &lbm->tiles[index];
    fm_pass pass = fm_lbm_pass(lbm, tile, NULL);
    for (int i = 0; i < lbm->layout->stage_count; i++) {
        fm_lbm_stage stage = lbm->layout->stages[i];
        if (stage.kind == FM_STAGE_COLLIDE)
            fm_grid_take_spare(&lbm->state, (size_t)index);
        pass.program = lbm->programs.stages[i];
        pass.targets = fm_grid_spare(&lbm->state) + stage.first;
        pass.target_count = stage.targets;
        pass.area = stage.kind == FM_STAGE_COLLIDE ? tile->place.own : tile->bulk;
        if (stage.kind == FM_STAGE_EDGES)
            FM_TRY(fm_pass_run_over(lbm->device, &pass, tile->edges.items, (int)tile->edges.count));
        else if (pass.area.width > 0)
            FM_TRY(fm_pass_run(lbm->device, &pass));
    }
    fm_grid_take_spare(&lbm->state, (size_t)index);
    return FM_OK;
}

static fm_status step(fm_lbm *lbm)
{
    for (int i = 0; i < lbm->tile_count; i++)
        FM_TRY(step_tile(lbm, i));
    lbm->steps++;
    FM_TRY(fm_grid_exchange(lbm->device, &lbm->state));
    return lbm->steps % FM_OUTLET_INTERVAL == 0 ? fm_lbm_update_outlets(lbm) : FM_OK;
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
