/* How long a flow runs, with force samples and convergence tests on the way. */
#include <math.h>

#include "jobs/lbm/lattice.h"
#include "jobs/lbm/unstable.h"

static double crossing_steps(const fm_scene *scene)
{
    return FM_MAX(scene->desc.width, scene->desc.height) / scene->speed;
}

static double diffusion_steps(const fm_scene *scene)
{
    return scene->length * scene->length / scene->desc.viscosity;
}

/* A wake is fully grown once the stream has crossed a few times; a closed flow waits on viscosity.
 */
int64_t fm_flow_last_step(const fm_scene *scene)
{
    if (scene->steps)
        return scene->steps;
    bool has_outlet = false;
    for (int side = 0; side < 4; side++)
        has_outlet |= scene->desc.sides[side].type == FM_LBM_OUTLET;
    double side = FM_MIN(scene->desc.width, scene->desc.height);
    double viscous = fmin(3 * side * side / scene->desc.viscosity, 500 * crossing_steps(scene));
    double steps = has_outlet && scene->outline.levels ? 10 * crossing_steps(scene)
                                                       : fmax(viscous, 20 * crossing_steps(scene));
    return 100 * (int64_t)fmin(1e13, ceil((steps + (double)scene->desc.ramp_steps) / 100));
}

/* Long enough for the slowest change to show: about a tenth of the time that it takes. */
static int64_t steps_between_tests(const fm_scene *scene)
{
    double steps = fmax(crossing_steps(scene) / 2,
                        fmin(diffusion_steps(scene) / 100, 10 * crossing_steps(scene)));
    return 100 * (int64_t)fmin(1e13, ceil(steps / 100));
}

static fm_status test_convergence(fm_flow *flow)
{
    const fm_lbm_desc *desc = &flow->scene.desc;
    double tolerance =
        desc->half_storage ? 2e-3 : fmax(2e-5, ldexp(32, -flow->lbm->device->caps.mantissa_bits));
    FM_TRY(fm_lbm_change(flow->lbm, &flow->change));
    flow->settled = flow->change < tolerance && flow->lbm->steps > desc->ramp_steps;
    return FM_OK;
}

fm_status fm_flow_advance(fm_flow *flow, int64_t steps)
{
    fm_force_log *forces = &flow->forces;
    int64_t before = flow->lbm->steps, test_interval = steps_between_tests(&flow->scene);
    steps = FM_MIN(steps, test_interval - before % test_interval);
    if (flow->scene.outline.levels)
        steps = FM_MIN(steps, forces->interval - before % forces->interval);

    fm_status status = fm_lbm_step(flow->lbm, steps);
    FM_TRY(status == FM_E_CANCELLED ? FM_OK : status);
    if (flow->lbm->steps == before)
        return status;
    if (flow->scene.outline.levels && flow->lbm->steps % forces->interval == 0) {
        double force[2];
        FM_TRY(fm_lbm_force(flow->lbm, force));
        FM_TRY(fm_force_log_add(forces, force));
    }
    if (flow->lbm->steps % test_interval == 0)
        FM_TRY(test_convergence(flow));
    return status;
}
