#include "jobs/lbm/job.h"

#include <math.h>

#include "compat/os.h"
#include "jobs/lbm/reference.h"

enum {
    WIDTH = FM_LBM_REFERENCE_WIDTH,
    HEIGHT = FM_LBM_REFERENCE_HEIGHT,
    CELLS = FM_LBM_REFERENCE_CELLS,
    CHECKED_STEPS = 40,
    TIMED_STEPS = 4,
    FIRST_RUNG_SIDE = 256
};

static fm_status compare(fm_lbm *lbm, const fm_lbm_desc *desc)
{
    fm_device *device = lbm->device;
    float velocity[CELLS][2];
    double expected[CELLS][2], force[2], expected_force[2], change, error = 0, size = 0;
    if (!fm_lbm_reference(desc, CHECKED_STEPS, expected, expected_force))
        return FM_OUT_OF_MEMORY();
    FM_TRY(fm_lbm_advance(lbm, CHECKED_STEPS));
    FM_TRY(fm_lbm_read_fields(lbm, *velocity, NULL));
    FM_TRY(fm_lbm_measure_force(lbm, force));
    FM_TRY(fm_lbm_measure_change(lbm, &change));
    for (int i = 0; i < CELLS; i++) {
        for (int axis = 0; axis < 2 && !lbm->solid[i]; axis++) {
            error += pow((double)velocity[i][axis] - expected[i][axis], 2);
            size += pow(expected[i][axis], 2);
        }
    }
    /* Half floats that were cut short, not rounded, would be several times past theirs. */
    double tolerance = desc->half_storage ? 0.002 : ldexp(512, -device->caps.mantissa_bits);
    double force_error = hypot(force[0] - expected_force[0], force[1] - expected_force[1]) /
                         hypot(expected_force[0], expected_force[1]);
    return sqrt(error / size) < tolerance && force_error < 5 * tolerance ? FM_OK
                                                                         : FM_E_WRONG_ANSWER;
}

/* A disc in a slanting stream, with every kind of side: a wall works as an inlet does. */
fm_status fm_lbm_check_variant(fm_device *device, int variant, const fm_lbm_desc *flow)
{
    float levels[CELLS];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            levels[y * WIDTH + x] = hypotf((float)x - 10.3F, (float)y - 9.6F) - 2.7F;
    const fm_lbm_desc desc = { .width = WIDTH,
                               .height = HEIGHT,
                               .viscosity = 0.04,
                               .sides = { { FM_LBM_INLET, 0, { 0.07, 0.02 } },
                                          { FM_LBM_OUTLET, .pressure = -0.01 },
                                          { FM_LBM_PERIODIC },
                                          { FM_LBM_PERIODIC } },
                               .force = { 1e-4, -2e-4 },
                               .obstacle = FM_SPAN(levels),
                               .collision = flow->collision,
                               .half_storage = flow->half_storage,
                               .smagorinsky = flow->smagorinsky > 0 ? 0.4 : 0 };
    if (device->compile_only)
        return fm_lbm_compile(device, variant, &desc, &(fm_lbm_programs){ 0 });
    fm_lbm *lbm;
    FM_TRY(fm_lbm_create(device, &lbm, &desc, variant));
    fm_status status = compare(lbm, &desc);
    fm_lbm_free(&lbm);
    if (status == FM_E_WRONG_ANSWER || status == FM_E_DIVERGED)
        return FM_FAIL(FM_E_WRONG_ANSWER, "lbm variant '%s' got a known flow wrong",
                       fm_lbm_variants[variant].name);
    return status;
}

static fm_status check(fm_device *device, int variant)
{
    return fm_lbm_check_variant(device, variant, &(fm_lbm_desc){ 0 });
}

static fm_status time_steps(fm_lbm *lbm, double *seconds)
{
    double start = fm_os_seconds();
    FM_TRY(fm_lbm_advance(lbm, TIMED_STEPS));
    FM_TRY(fm_batch_finish(lbm->device));
    *seconds = fm_os_seconds() - start;
    return FM_OK;
}

static fm_status time_rung(fm_device *device, int variant, int rung, double *seconds)
{
    int side = FIRST_RUNG_SIDE << rung;
    const fm_lbm_desc cavity = {
        .width = side, .height = side, .viscosity = 0.1, .sides[FM_LBM_TOP].velocity = { 0.1 }
    };
    fm_lbm *lbm;
    FM_TRY(fm_lbm_create(device, &lbm, &cavity, variant));
    fm_status status = time_steps(lbm, seconds); /* the first touches the memory */
    if (status == FM_OK)
        status = time_steps(lbm, seconds);
    fm_lbm_free(&lbm);
    return status;
}

/* The smallest chips have 17-bit floats, and their driver complains aloud of a shader too large. */
static unsigned unsuited(const fm_device *device)
{
    return device->caps.mantissa_bits < 24 ? 1U << FM_LBM_CELL : 0;
}

static const char *variant_name(int variant)
{
    return fm_lbm_variants[variant].name;
}

const fm_job fm_lbm_job = { .name = "lbm",
                            .variant_count = FM_LBM_VARIANT_COUNT,
                            .variant_name = variant_name,
                            .unsuited = unsuited,
                            .check = check,
                            .time = time_rung,
                            .rung_count = 3,
                            .first_rung_work = TIMED_STEPS * FIRST_RUNG_SIDE * FIRST_RUNG_SIDE };
