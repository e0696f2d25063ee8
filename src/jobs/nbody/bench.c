/* One step of a star cluster in each variant, by turns. Every timed step is checked. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "compat/os.h"
#include "jobs/nbody/job.h"
#include "jobs/nbody/unstable.h"

enum {
    ROUNDS = 3,
    SAMPLES = 50,
    VARIANTS = FM_NBODY_EXTENDED + 1
};

typedef struct trial {
    fm_device *device;
    fm_body *bodies;
    size_t count;
    double rates[VARIANTS], cpu_rate; /* pairs a second; 0 if it does not run here */
} trial;

/* From rest, a step of 1 moves a body by half its acceleration. */
static fm_status verify(trial *t, fm_nbody *nbody, const fm_system *desc)
{
    double tolerance = desc->extended ? 1e-12 : ldexp(256, -t->device->caps.mantissa_bits);
    FM_TRY(fm_nbody_read_positions(nbody));
    double start = fm_os_seconds();
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t i = sample * (desc->count - 1) / (SAMPLES - 1);
        double pull[4];
        fm_nbody_reference(desc, i, pull);
        for (int axis = 0; axis < 3; axis++) {
            double expected = desc->bodies[i].position[axis] + pull[axis] / 2;
            if (!(fabs(nbody->now[i].position[axis] - expected) <
                  tolerance * fmax(1, fabs(expected))))
                return FM_FAIL(FM_E_WRONG_ANSWER,
                               "the timed step of '%s' put a body at %.15g, not %.15g",
                               fm_nbody_variants[nbody->gravity.variant].name,
                               nbody->now[i].position[axis], expected);
        }
    }
    t->cpu_rate = fmax(t->cpu_rate, SAMPLES * (double)desc->count / (fm_os_seconds() - start));
    return FM_OK;
}

static fm_status time_variant(trial *t, int variant, size_t count)
{
    fm_nbody *nbody;
    double seconds = HUGE_VAL;
    const fm_system system = { count, t->bodies, 1, 0.05, 1, variant == FM_NBODY_EXTENDED };
    fm_status status = fm_nbody_create(t->device, &nbody, &system, variant);
    if (status == FM_OK)
        status = fm_nbody_time_step(nbody, &seconds);
    if (status == FM_OK)
        status = verify(t, nbody, &system);
    fm_nbody_free(&nbody);
    t->rates[variant] = fmax(t->rates[variant], (double)count * (double)count / seconds);
    return status;
}

/* A slow chip or variant gets fewer bodies, so that no step takes many seconds. */
static size_t count_for(const trial *t, int variant)
{
    const double longest_seconds = 6;
    size_t count = t->count;
    while ((double)count * (double)count > longest_seconds * t->rates[variant] && count > 1024)
        count /= 2;
    return count;
}

static fm_status time_all(trial *t, size_t counts[VARIANTS])
{
    for (int variant = 0; variant < VARIANTS; variant++) {
        fm_status status = variant == FM_NBODY_EXTENDED
                               ? fm_check_variant(t->device, &fm_nbody_extended_job, 0)
                               : fm_check_variant(t->device, &fm_nbody_job, variant);
        if (fm_is_beyond_device(status))
            continue;
        FM_TRY(status);
        for (int i = 0; i < 2; i++)
            FM_TRY(time_variant(t, variant, FM_MIN(t->count, t->device->software ? 2048 : 8192)));
        counts[variant] = count_for(t, variant);
        t->rates[variant] = 0;
    }
    for (int i = 0; i < ROUNDS * VARIANTS; i++) {
        if (counts[i % VARIANTS])
            FM_TRY(time_variant(t, i % VARIANTS, counts[i % VARIANTS]));
    }
    return FM_OK;
}

fm_status fm_bench_nbody(const fm_bench *setting, json_t *results)
{
    trial t = { setting->device, .count = setting->size               ? 32 * (size_t)setting->size
                                          : setting->device->software ? 32768
                                                                      : 102400 };
    size_t counts[VARIANTS] = { 0 };
    t.bodies = calloc(t.count, sizeof *t.bodies);
    if (!t.bodies)
        return FM_OUT_OF_MEMORY();
    fm_plummer_sphere(t.bodies, t.count);
    for (size_t i = 0; i < 3 * t.count; i++)
        t.bodies[i / 3].velocity[i % 3] = 0;
    fm_status status = fm_device_enter(t.device);
    if (status == FM_OK)
        status = fm_device_leave(t.device, time_all(&t, counts));
    free(t.bodies);
    FM_TRY(status);

    json_t *rows = json_array();
    json_object_update_new(
        results, json_pack("{so sf}", "variants", rows, "cpu_pairs_per_second", t.cpu_rate));
    fm_bench_print(setting, "\nnbody\n  %-9s %7s %10s %s\n", "variant", "bodies", "G pairs/s",
                   " times the teaching shader");
    for (int variant = 0; variant < VARIANTS; variant++) {
        if (!counts[variant])
            continue;
        fm_bench_print(setting, "  %-9s %7zu %10.3f", fm_nbody_variants[variant].name,
                       counts[variant], t.rates[variant] * 1e-9);
        fm_bench_print(setting, counts[FM_NBODY_SIMPLE] ? " %6.2f\n" : "\n",
                       t.rates[variant] / t.rates[FM_NBODY_SIMPLE]);
        json_array_append_new(
            rows, json_pack("{ss si sf}", "variant", fm_nbody_variants[variant].name, "bodies",
                            (int)counts[variant], "pairs_per_second", t.rates[variant]));
    }
    fm_bench_print(setting, "  a plain C loop in doubles on one core: %.3f G pairs/s\n",
                   t.cpu_rate * 1e-9);
    return FM_OK;
}
