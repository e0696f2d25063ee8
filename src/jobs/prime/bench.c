/* Squarings mod 2^p - 1, beside GMP on one core and the rate at which the device can write. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "jobs/prime/job.h"
#include "jobs/prime/lengths.h"
#include "jobs/prime/unstable.h"

typedef struct trial {
    uint32_t p;
    int length, passes;
    double bytes;
    fm_squaring_figures figures;
} trial;

static fm_status time_length(fm_device *device, trial *t)
{
    fm_modulus m;
    uint64_t others = device->textures.used_bytes;
    fm_status status = fm_modulus_start(&m, device, t->p, t->length);
    /* A PRP test holds two residues and a spectrum besides. */
    t->bytes = (double)(device->textures.used_bytes - others) + 3 * 8.0 * t->length;
    t->passes = 2 * m.fft.stage_count + 3;
    if (status == FM_OK)
        status = fm_time_squaring(&m, 6 + (int)fmin(100, 2e7 / t->p), &t->figures);
    fm_modulus_free(&m);
    fm_texture_store_trim(device);
    return status;
}

static fm_status measure(fm_device *device, trial *t)
{
    FM_TRY(fm_check_variant(device, &fm_squaring_job, 0));
    FM_TRY(fm_choose_length(device, t->p, 0, t->p, &t->length));
    return time_length(device, t);
}

fm_status fm_bench_prp(const fm_bench *setting, json_t *results)
{
    fm_device *device = setting->device;
    bool is_modest = device->software || device->caps.memory_mb < 1024;
    trial t = { setting->size ? (uint32_t)(setting->size * setting->size) | 1
                : is_modest   ? 1257787
                              : 77936867 };
    fm_status status = fm_device_enter(device);
    if (status == FM_OK)
        status = fm_device_leave(device, measure(device, &t));
    if (fm_is_beyond_device(status)) {
        fm_bench_print(setting, "\nprp: %s\n", fm_error()->text);
        return FM_OK;
    }
    FM_TRY(status);

    /* The ceiling counts bytes read and bytes written, and each pass writes 8 for a word. */
    double written = 8.0 * t.length * t.passes,
           floor_seconds = 2 * written / setting->bytes_per_second;
    fm_bench_print(
        setting,
        "\nprp, ll and pm1: a squaring mod 2^%" PRIu32 "-1, in %d words of %.2f bits\n"
        "  %.3f ms, with a round-off of %.2f; GMP on one core takes %.3f ms\n"
        "  its %d passes write %.1f MB, which takes %.3f ms at the copy ceiling\n  device "
        "memory for PRP: %.0f MiB\n",
        t.p, t.length, (double)t.p / t.length, 1e3 * t.figures.seconds, t.figures.round_off,
        1e3 * t.figures.gmp_seconds, t.passes, written * 1e-6, 1e3 * floor_seconds,
        ldexp(t.bytes, -20));
    json_object_update_new(
        results,
        json_pack("{sI si sf sf sf sf sf sf}", "exponent", (json_int_t)t.p, "fft_length", t.length,
                  "ms", 1e3 * t.figures.seconds, "round_off", t.figures.round_off, "gmp_ms",
                  1e3 * t.figures.gmp_seconds, "bytes_written", written, "ms_at_copy_ceiling",
                  1e3 * floor_seconds, "device_bytes", t.bytes));
    return FM_OK;
}
