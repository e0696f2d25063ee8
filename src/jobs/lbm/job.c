#include "jobs/lbm/job.h"

#include "compat/os.h"
#include "jobs/lbm/reference.h"

enum {
    MOST_CELLS = 900,
    CHECKED_STEPS = 36,
    TIMED_STEPS = 4,
    FIRST_RUNG_CELLS = 1 << 16
};

/* Of the difference, as a share of the expected vector's. */
static double relative_length(const double got[3], const double expected[3])
{
    return fm_length_of(
               (double[]){ got[0] - expected[0], got[1] - expected[1], got[2] - expected[2] }) /
           fm_length_of(expected);
}

static fm_status compare(fm_lbm *lbm, const fm_domain *domain)
{
    float velocity[3 * MOST_CELLS];
    double expected[MOST_CELLS][3], loads[6], expected_loads[6], change, error = 0, size = 0;
    FM_TRY(fm_lbm_reference(domain, CHECKED_STEPS, expected, expected_loads));
    FM_TRY(fm_lbm_advance(lbm, CHECKED_STEPS));
    FM_TRY(fm_lbm_measure_change(lbm, &change));
    FM_TRY(fm_lbm_read_box(lbm, fm_whole_box(domain), velocity, NULL));
    FM_TRY(fm_lbm_measure_force(lbm, loads, loads + 3));
    for (int i = 0; i < (int)fm_cell_count(domain); i++) {
        for (int axis = 0; axis < domain->dimensions; axis++) {
            error += pow((double)velocity[domain->dimensions * i + axis] - expected[i][axis], 2);
            size += pow(expected[i][axis], 2);
        }
    }
    /* Half floats that were cut short, not rounded, would be several times past theirs. */
    double tolerance = domain->half_storage ? 0.002 : ldexp(512, -lbm->device->caps.mantissa_bits);
    return sqrt(error / size) < tolerance &&
                   relative_length(loads, expected_loads) < 5 * tolerance &&
                   relative_length(loads + 3, expected_loads + 3) < 5 * tolerance
               ? FM_OK
               : FM_E_WRONG_ANSWER;
}

/* A ball in a slanting stream, with every kind of side: a wall works as an inlet does. */
static fm_domain known_flow(const fm_domain *flow, float levels[MOST_CELLS])
{
    fm_domain known = { 2,
                        { 39, 22, 1 },
                        0.04,
                        { 1e-4, -2e-4 },
                        { { FM_LBM_INLET, 0, { 0.07, 0.02 } },
                          { FM_LBM_OUTLET, .pressure = -0.01 },
                          { FM_LBM_PERIODIC },
                          { FM_LBM_PERIODIC } },
                        levels,
                        .collision = flow->collision,
                        .half_storage = flow->half_storage,
                        .smagorinsky = flow->smagorinsky > 0 ? 0.4 : 0 };
    double centre[3] = { 10.3, 9.6, 0 };
    if (fm_is_3d(flow)) {
        known.dimensions = 3;
        known.size[0] = 14, known.size[1] = known.size[2] = 8;
        known.sides[FM_LBM_LEFT].velocity[2] = -0.01;
        centre[0] = 5.3, centre[1] = 2.4, centre[2] = 4.2;
    }
    for (int side = FM_LBM_BOTTOM; side < 2 * known.dimensions && fm_has_side(flow, FM_LBM_SLIP);
         side++)
        known.sides[side].type = FM_LBM_SLIP;
    fm_box all = fm_whole_box(&known);
    FM_EACH_CELL (at, all)
        *levels++ = (float)(fm_length_of((double[]){ at[0] - centre[0], at[1] - centre[1],
                                                     at[2] - centre[2] }) -
                            2.3);
    return known;
}

fm_status fm_lbm_check_variant(fm_device *device, int variant, const fm_domain *flow)
{
    float levels[MOST_CELLS];
    const fm_domain known = known_flow(flow, levels);
    if (device->compile_only)
        return fm_lbm_compile(device, variant, &known, &(fm_lbm_programs){ 0 });
    fm_lbm *lbm;
    FM_TRY(fm_lbm_create(device, &lbm, &known, variant));
    fm_status status = compare(lbm, &known);
    fm_lbm_free(&lbm);
    if (status == FM_E_WRONG_ANSWER || status == FM_E_DIVERGED)
        return FM_FAIL(FM_E_WRONG_ANSWER, "lbm variant '%s' got a known flow wrong",
                       fm_lbm_variant_of(flow, variant)->name);
    return status;
}

static fm_status time_steps(fm_lbm *lbm, double *seconds)
{
    double start = fm_os_seconds();
    FM_TRY(fm_lbm_advance(lbm, TIMED_STEPS));
    FM_TRY(fm_batch_finish(lbm->device));
    *seconds = fm_os_seconds() - start;
    return FM_OK;
}

static fm_status time_cavity(fm_device *device, fm_domain cavity, int variant, double *seconds)
{
    cavity.viscosity = 0.1;
    cavity.sides[FM_LBM_TOP].velocity[0] = 0.1;
    fm_lbm *lbm;
    FM_TRY(fm_lbm_create(device, &lbm, &cavity, variant));
    fm_status status = time_steps(lbm, seconds); /* the first touches the memory */
    if (status == FM_OK)
        status = time_steps(lbm, seconds);
    fm_lbm_free(&lbm);
    return status;
}

static const char *name_in_2d(int variant)
{
    return fm_lbm_variant_of(&(fm_domain){ 2 }, variant)->name;
}

/* The smallest chips have 17-bit floats, and their driver complains aloud of a shader too large. */
static unsigned unsuited_in_2d(const fm_device *device)
{
    return device->caps.mantissa_bits < 24 ? 1U << FM_LBM_CELL : 0;
}

static fm_status check_in_2d(fm_device *device, int variant)
{
    return fm_lbm_check_variant(device, variant, &(fm_domain){ 2 });
}

static fm_status time_in_2d(fm_device *device, int variant, int rung, double *seconds)
{
    return time_cavity(device, (fm_domain){ 2, { 256 << rung, 256 << rung, 1 } }, variant, seconds);
}

const fm_job fm_lbm_job = { "lbm",           FM_LBM_VARIANT_COUNT,
                            name_in_2d,      unsuited_in_2d,
                            check_in_2d,     time_in_2d,
                            .rung_count = 3, TIMED_STEPS *FIRST_RUNG_CELLS };

static const char *name_in_3d(int variant)
{
    return fm_lbm_variant_of(&(fm_domain){ 3 }, variant)->name;
}

static fm_status check_in_3d(fm_device *device, int variant)
{
    return fm_lbm_check_variant(device, variant, &(fm_domain){ 3 });
}

static fm_status time_in_3d(fm_device *device, int variant, int rung, double *seconds)
{
    return time_cavity(device, (fm_domain){ 3, { 64 << rung, 64 << rung, 16 } }, variant, seconds);
}

const fm_job fm_lbm_3d_job = { "lbm-3d",        FM_LBM_VARIANT_COUNT,
                               name_in_3d,      NULL,
                               check_in_3d,     time_in_3d,
                               .rung_count = 3, TIMED_STEPS *FIRST_RUNG_CELLS };

const fm_job *fm_lbm_job_for(const fm_domain *domain)
{
    return fm_is_3d(domain) ? &fm_lbm_3d_job : &fm_lbm_job;
}
