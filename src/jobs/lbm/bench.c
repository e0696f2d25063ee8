/* The lid-driven cavity in each variant, timed by turns with the teaching shader. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "compat/os.h"
#include "jobs/lbm/bench_cpu.h"
#include "jobs/lbm/job.h"
#include "jobs/lbm/teaching.h"
#include "jobs/lbm/unstable.h"

enum {
    ROUNDS = 20
};
static const double lid_speed = 0.1, viscosity = 0.05;

typedef struct trial {
    const fm_bench *setting;
    int side, steps; /* in a round */
    float *velocity;
    fm_teaching_cavity teaching;
} trial;

static fm_status time_teaching(trial *t, double *best)
{
    fm_device *device = t->setting->device;
    if (!t->teaching.device)
        return FM_OK;
    double start = fm_os_seconds();
    FM_TRY(fm_device_enter(device));
    FM_TRY(fm_device_leave(device, fm_teaching_step(&t->teaching, t->steps)));
    *best = fmin(*best, fm_os_seconds() - start);
    return FM_OK;
}

/* Until the sides are felt, the middle of the lid drags the fluid as in Stokes's first problem. */
static fm_status verify(trial *t, const char *name, double speed_two_down, int64_t steps)
{
    double expected = lid_speed * erfc(1.5 / sqrt(4 * viscosity * (double)steps));
    if (fabs(speed_two_down - expected) < (t->side < 256 ? 0.2 : 0.03) * lid_speed)
        return FM_OK;
    return FM_FAIL(FM_E_WRONG_ANSWER,
                   "the timed flow of '%s' is wrong: speed %g under the lid, not %g", name,
                   speed_two_down, expected);
}

static double mlups(const trial *t, double seconds)
{
    return (double)t->side * t->side * t->steps / seconds * 1e-6;
}

static fm_status time_flow(trial *t, fm_lbm *lbm, uint64_t other_bytes, json_t *rows)
{
    const fm_bench *setting = t->setting;
    const char *name = fm_lbm_variants[lbm->variant].name;
    const char *collision = lbm->desc.collision ? "trt" : "regularised";
    const char *storage = lbm->desc.half_storage ? "half" : "single";
    double best = HUGE_VAL, teaching = HUGE_VAL, change, cells = (double)t->side * t->side;
    for (int round = 0; round < ROUNDS; round++) {
        double start = fm_os_seconds();
        FM_TRY(fm_lbm_step(lbm, t->steps));
        best = fmin(best, fm_os_seconds() - start);
        FM_TRY(time_teaching(t, &teaching));
    }
    FM_TRY(fm_lbm_change(lbm, &change));
    double bytes = (double)(setting->device->textures.used_bytes - other_bytes) / cells;
    FM_TRY(fm_lbm_read(lbm, fm_span_of(t->velocity, (size_t)cells * sizeof(float[2])),
                       (fm_span){ 0 }));
    FM_TRY(verify(
        t, name,
        (double)t->velocity[2 * ((size_t)(t->side - 2) * (size_t)t->side + (size_t)t->side / 2)],
        lbm->steps));

    double rate = mlups(t, best), of_ceiling = rate * 72e6 / t->setting->bytes_per_second;
    fm_bench_print(setting, "  %-6s %-12s %-7s %7.1f %10.0f%% %8.0f", name, collision, storage,
                   rate, 100 * of_ceiling, bytes);
    fm_bench_print(setting, isfinite(teaching) ? " %9.2f x %.1f\n" : "\n", teaching / best,
                   mlups(t, teaching));
    json_array_append_new(rows, json_pack("{ss ss ss sf sf sf sf}", "variant", name, "collision",
                                          collision, "storage", storage, "mlups", rate,
                                          "share_of_copy_ceiling", of_ceiling, "bytes_per_cell",
                                          bytes, "teaching_mlups", mlups(t, teaching)));
    return FM_OK;
}

static fm_status time_variant(trial *t, int variant, fm_lbm_collision collision, bool half,
                              json_t *rows)
{
    fm_device *device = t->setting->device;
    uint64_t other_bytes = device->textures.used_bytes;
    fm_lbm *lbm;
    FM_TRY(fm_want_variant(device, &fm_lbm_job, fm_lbm_variants[variant].name, true));
    fm_status status =
        fm_lbm_new(device, &lbm,
                   FM_LBM(.width = t->side, .height = t->side, .viscosity = viscosity,
                          .sides[FM_LBM_TOP].velocity = { lid_speed }, .collision = collision,
                          .half_storage = half));
    if (status == FM_OK)
        status = time_flow(t, lbm, other_bytes, rows);
    fm_lbm_destroy(&lbm);
    return fm_is_beyond_device(status) ? FM_OK : status;
}

static fm_status start_teaching(trial *t)
{
    fm_device *device = t->setting->device;
    if (!device->caps.float_textures)
        return FM_OK;
    FM_TRY(fm_device_enter(device));
    fm_status status = fm_device_leave(
        device, fm_teaching_start(&t->teaching, device, t->side, viscosity, lid_speed));
    return fm_is_beyond_device(status) ? FM_OK : status;
}

static fm_status end_teaching(trial *t, fm_status status)
{
    fm_device *device = t->teaching.device;
    if (!device || fm_device_enter(device) != FM_OK)
        return status;
    double speed = 0;
    int steps = t->teaching.steps;
    if (status == FM_OK && steps > 0)
        status = fm_teaching_speed(&t->teaching, t->side / 2, t->side - 3, &speed);
    fm_teaching_end(&t->teaching);
    FM_TRY(fm_device_leave(device, status));
    /* It has run for so long that only its direction and bound are known. */
    return steps == 0 || (speed > 0.3 * lid_speed && speed < lid_speed)
               ? FM_OK
               : verify(t, "teaching", speed, steps);
}

static fm_status time_all(trial *t, json_t *rows)
{
    FM_TRY(start_teaching(t));
    FM_TRY(time_variant(t, FM_LBM_BLOCK, FM_LBM_REGULARISED, false, rows));
    FM_TRY(time_variant(t, FM_LBM_CELL, FM_LBM_REGULARISED, false, rows));
    FM_TRY(time_variant(t, FM_LBM_CELL, FM_LBM_TRT, false, rows));
    FM_TRY(time_variant(t, FM_LBM_SPLIT, FM_LBM_REGULARISED, false, rows));
    FM_TRY(time_variant(t, FM_LBM_BLOCK, FM_LBM_REGULARISED, true, rows));
    return time_variant(t, FM_LBM_CELL, FM_LBM_REGULARISED, true, rows);
}

fm_status fm_bench_lbm(const fm_bench *setting, json_t *results)
{
    trial t = { setting, setting->size ? setting->size : setting->device->software ? 1024 : 2048 };
    while (!setting->size && 240.0 * t.side * t.side > ldexp(setting->device->caps.memory_mb, 20))
        t.side /= 2;
    t.steps =
        setting->device->software || !setting->device->caps.float_textures || t.side < 256 ? 3 : 50;
    t.velocity = malloc((size_t)t.side * (size_t)t.side * sizeof(float[2]));
    if (!t.velocity)
        return FM_OUT_OF_MEMORY();
    json_t *rows = json_array();
    json_object_set_new(results, "size", json_integer(t.side));
    json_object_set_new(results, "variants", rows);
    fm_bench_print(setting, "\nlbm, a cavity of %dx%d\n%37s %11s %8s %s\n", t.side, t.side, "MLUPS",
                   "of ceiling", "B a cell", "  teaching shader");
    fm_status status = end_teaching(&t, time_all(&t, rows));
    free(t.velocity);
    FM_TRY(status);

    double cpu = fm_cpu_mlups(FM_MIN(t.side, 2048));
    fm_bench_print(setting, "  a plain C loop on one core: %.1f MLUPS\n", cpu);
    json_object_set_new(results, "cpu_mlups", json_real(cpu));
    return FM_OK;
}
