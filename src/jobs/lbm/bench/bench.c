/* The lid-driven cavity in each variant: a square, timed by turns with the teaching shader, and a
 * cube. */
#include <jansson.h>

#include "compat/os.h"
#include "jobs/lbm/bench/cpu.h"
#include "jobs/lbm/bench/teaching.h"
#include "jobs/lbm/job.h"
#include "jobs/lbm/scene/outline.h"

static const double lid_speed = 0.1, viscosity = 0.05;

typedef struct trial {
    const fm_bench *setting;
    int dimensions, side;
    int rounds, steps; /* in a round */
    json_t *rows;
    fm_teaching_cavity teaching;
} trial;

typedef struct entry {
    int variant;
    bool half, sphere;
    fm_lbm_collision collision;
} entry;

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
    return pow(t->side, t->dimensions) * t->steps / seconds * 1e-6;
}

/* Each pass over a tile reads its textures and writes them, halos aside. */
static double bytes_moved(const fm_lbm *lbm)
{
    double bytes = 0;
    for (int i = 0; i < lbm->layout->stage_count; i++) {
        fm_lbm_stage stage = lbm->layout->stages[i];
        for (int plane = 0; plane < lbm->layout->planes && stage.kind != FM_STAGE_EDGES; plane++) {
            fm_texture texel = lbm->state.textures[plane];
            texel.width = texel.height = 1;
            bytes += (double)fm_texture_bytes(&texel) *
                     (1 + (plane >= stage.first && plane < stage.first + stage.targets));
        }
    }
    return bytes / lbm->layout->side / lbm->layout->side;
}

static void add_row(trial *t, const fm_lbm *lbm, entry e, double seconds, double teaching,
                    double bytes)
{
    const char *collision = fm_collision_names[e.collision], *storage = e.half ? "half" : "single";
    double rate = mlups(t, seconds),
           of_ceiling = 1e6 * rate * bytes_moved(lbm) / t->setting->bytes_per_second;
    fm_bench_print(t->setting, "  %-7s %-12s %-7s %7.1f %10.0f%% %8.0f", lbm->layout->name,
                   collision, storage, rate, 100 * of_ceiling, bytes);
    if (isfinite(teaching))
        fm_bench_print(t->setting, " %9.2f x %.1f", teaching / seconds, mlups(t, teaching));
    fm_bench_print(t->setting, e.sphere ? "   with a sphere, and its forces\n" : "\n");
    json_t *row =
        json_pack("{ss ss ss sf sf sf sf}", "variant", lbm->layout->name, "collision", collision,
                  "storage", storage, "mlups", rate, "share_of_copy_ceiling", of_ceiling,
                  "bytes_moved_per_cell", bytes_moved(lbm), "bytes_per_cell", bytes);
    json_object_set_new(row, t->dimensions == 2 ? "teaching_mlups" : "sphere",
                        t->dimensions == 2 ? json_real(mlups(t, teaching))
                                           : json_boolean(e.sphere));
    json_array_append_new(t->rows, row);
}

static fm_status time_flow(trial *t, fm_lbm *lbm, entry e, uint64_t other_bytes)
{
    double best = HUGE_VAL, teaching = HUGE_VAL, change, loads[FM_LOADS];
    for (int round = 0; round < t->rounds; round++) {
        double start = fm_os_seconds();
        FM_TRY(fm_lbm_step(lbm, t->steps));
        if (e.sphere)
            FM_TRY(fm_lbm_loads(lbm, (double[3]){ 0 }, loads));
        best = fmin(best, fm_os_seconds() - start);
        FM_TRY(time_teaching(t, &teaching));
    }
    FM_TRY(fm_lbm_change(lbm, &change));
    float velocity[3];
    int middle = t->side / 2, z = t->dimensions == 3 ? middle : 0;
    FM_TRY(fm_lbm_look(lbm,
                       (fm_box){ { middle, t->side - 2, z }, { middle + 1, t->side - 1, z + 1 } },
                       velocity, NULL));
    FM_TRY(verify(t, lbm->layout->name, (double)velocity[0], lbm->steps));
    add_row(t, lbm, e, best, teaching,
            (double)(lbm->device->textures.used_bytes - other_bytes) / pow(t->side, t->dimensions));
    return FM_OK;
}

/* As large as the built-in one. */
static fm_status add_sphere(fm_domain *domain)
{
    double middle = domain->size[0] / 2.0;
    fm_outline outline;
    fm_status status = fm_outline_start(&outline, domain);
    if (status == FM_OK)
        status = fm_outline_sphere(&outline, (double[]){ middle, middle, middle }, middle / 3);
    fm_shadow_free(&outline.shadow);
    return status;
}

static fm_domain cavity_for(const trial *t, entry e)
{
    return (fm_domain){ t->dimensions,
                        { t->side, t->side, t->dimensions == 3 ? t->side : 1 },
                        viscosity,
                        .sides[FM_LBM_TOP].velocity = { lid_speed },
                        .collision = e.collision,
                        .half_storage = e.half };
}

static fm_status time_entry(trial *t, entry e)
{
    fm_device *device = t->setting->device;
    uint64_t other_bytes = device->textures.used_bytes;
    fm_domain cavity = cavity_for(t, e);
    const fm_job *job = fm_lbm_job_for(&cavity);
    fm_lbm *lbm = NULL;
    FM_TRY(fm_want_variant(device, job, fm_variant_name(job, e.variant), true));
    fm_status status = e.sphere ? add_sphere(&cavity) : FM_OK;
    if (status == FM_OK)
        status = fm_lbm_start(device, &lbm, &cavity);
    fm_domain_free(&cavity);
    if (status == FM_OK)
        status = time_flow(t, lbm, e, other_bytes);
    fm_lbm_destroy(&lbm);
    fm_want_variant(device, job, NULL, false);
    return fm_is_beyond_device(status) ? FM_OK : status;
}

static fm_status start_teaching(trial *t)
{
    fm_device *device = t->setting->device;
    if (!device->caps.float_textures || t->dimensions == 3)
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

static fm_status time_all(trial *t)
{
    static const entry entries[] = { { FM_LBM_PACKED },
                                     { FM_LBM_CELL },
                                     { FM_LBM_CELL, .collision = FM_LBM_TRT },
                                     { FM_LBM_SPLIT },
                                     { FM_LBM_PACKED, .half = true },
                                     { FM_LBM_CELL, .half = true },
                                     { FM_LBM_PACKED, .sphere = true },
                                     { FM_LBM_PACKED, .half = true, .sphere = true } };
    FM_TRY(start_teaching(t));
    for (size_t i = 0; i < FM_COUNT(entries); i++)
        if (t->dimensions == 3 || !entries[i].sphere)
            FM_TRY(time_entry(t, entries[i]));
    return FM_OK;
}

static fm_status time_cavity(trial t, json_t *results)
{
    const fm_bench *setting = t.setting;
    fm_domain cavity = cavity_for(&t, (entry){ 0 });
    t.rows = json_array();
    json_object_set_new(results, "size", json_integer(t.side));
    json_object_set_new(results, "variants", t.rows);
    fm_bench_print(setting, "\nlbm, a cavity of %s\n%38s %11s %8s%s\n", fm_size_words(&cavity).text,
                   "MLUPS", "of ceiling", "B a cell",
                   t.dimensions == 2 ? "   teaching shader" : "");
    FM_TRY(end_teaching(&t, time_all(&t)));
    double cpu = fm_cpu_mlups(t.dimensions, FM_MIN(t.side, t.dimensions == 3 ? 128 : 2048));
    fm_bench_print(setting, "  a plain C loop on one core: %.1f MLUPS\n", cpu);
    json_object_set_new(results, "cpu_mlups", json_real(cpu));
    return FM_OK;
}

/* A given size is the square's. The cube has four times its cells, as it has by default. */
fm_status fm_bench_lbm(const fm_bench *setting, json_t *results)
{
    const fm_device *device = setting->device;
    double memory = ldexp(device->caps.memory_mb, 20);
    int side = setting->size ? setting->size : device->software ? 1024 : 2048;
    while (!setting->size && 240.0 * side * side > memory)
        side /= 2;
    bool is_brief = device->software || !device->caps.float_textures || side < 256;
    FM_TRY(time_cavity((trial){ setting, 2, side, 20, is_brief ? 3 : 50 }, results));

    side = device->software && !setting->size
               ? 96
               : FM_MAX(16, 2 * (int)lround(cbrt(4.0 * side * side) / 2));
    while (200 * pow(side, 3) > memory)
        side = side * 7 / 8;
    json_t *cube = json_object();
    json_object_set_new(results, "three_dimensions", cube);
    return time_cavity((trial){ setting, 3, side, 4, is_brief ? 5 : 20 }, cube);
}
