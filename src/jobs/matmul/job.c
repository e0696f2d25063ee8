#include "jobs/matmul/job.h"

#include <stdlib.h>

#include "compat/os.h"
#include "device/extended.h"
#include "device/probe.h"
#include "jobs/matmul/extended.h"
#include "jobs/matmul/refold.h"
#include "jobs/matmul/variants.h"

static const char *variant_name(int variant)
{
    return fm_variants[variant].name;
}

/* Sizes that leave a texel, a tile and a turn of the loop partly filled. */
enum {
    KNOWN_ROWS = 19,
    KNOWN_COLUMNS = 21,
    EXTRA_TERMS = 5
};

/* Whole numbers so small that even 17-bit floats hold every sum exactly. */
static void fill_with_small_numbers(float *values, size_t count)
{
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(fm_random(&seed) % 9) - 4;
}

static fm_status compare(const fm_gemm *gemm, int variant)
{
    const float *a = gemm->a.host, *b = gemm->b.host, *c = gemm->c_host;
    for (size_t row = 0; row < gemm->rows; row++) {
        for (size_t column = 0; column < gemm->columns; column++) {
            float expected = 0, got = c[row * gemm->c_stride + column];
            for (size_t k = 0; k < gemm->terms; k++)
                expected += a[row * gemm->a.stride + k] * b[k * gemm->b.stride + column];
            if (got != expected)
                return FM_FAIL(FM_E_WRONG_ANSWER,
                               "matmul variant '%s' gave %g where the answer is %g",
                               variant_name(variant), (double)got, (double)expected);
        }
    }
    return FM_OK;
}

/* The sum runs through one full pass and into a second, to try the loop's whole length. */
static fm_status check(fm_device *device, int variant)
{
    fm_plan plan;
    FM_TRY(fm_plan_variant(device, variant, &plan));
    if (plan.variant->team > 1)
        FM_TRY(fm_check_derivatives(device));
    if (device->compile_only)
        return FM_OK;

    size_t terms = (size_t)plan.pass_terms + EXTRA_TERMS;
    size_t inputs = (KNOWN_ROWS + KNOWN_COLUMNS) * terms;
    float c[KNOWN_ROWS * KNOWN_COLUMNS], *values = malloc(inputs * sizeof *values);
    if (!values)
        return FM_OUT_OF_MEMORY();
    fill_with_small_numbers(values, inputs);
    fm_gemm gemm = { .rows = KNOWN_ROWS,
                     .columns = KNOWN_COLUMNS,
                     .terms = terms,
                     .a = { .host = values, .stride = terms, .terms_along_rows = true },
                     .b = { .host = values + KNOWN_ROWS * terms, .stride = KNOWN_COLUMNS },
                     .c_host = c,
                     .c_stride = KNOWN_COLUMNS,
                     .alpha = 1 };
    fm_status status = fm_gemm_run(device, &gemm, variant);
    if (status == FM_OK)
        status = compare(&gemm, variant);
    free(values);
    return status;
}

enum {
    FIRST_RUNG_SIDE = 256,
    RUNG_COUNT = 4
};

static fm_status time_square(fm_device *device, fm_array *arrays[2], size_t side, int variant,
                             double *seconds)
{
    /* Zeros will do: no variant's speed depends on its numbers. */
    FM_TRY(fm_array_create(device, &arrays[0], FM_ARRAY(.ndim = 2, .shape = { side, side })));
    FM_TRY(fm_array_create(device, &arrays[1], FM_ARRAY(.ndim = 2, .shape = { side, side })));
    fm_gemm gemm = { .rows = side,
                     .columns = side,
                     .terms = side,
                     .a = { .array = arrays[0], .terms_along_rows = true },
                     .b = { .array = arrays[0] },
                     .c_array = arrays[1] };
    FM_TRY(fm_batch_finish(device));
    double start = fm_os_seconds();
    FM_TRY(fm_gemm_run(device, &gemm, variant));
    *seconds = fm_os_seconds() - start;
    return FM_OK;
}

static fm_status time_rung(fm_device *device, int variant, int rung, double *seconds)
{
    fm_array *arrays[2] = { NULL };
    fm_status status =
        time_square(device, arrays, (size_t)FIRST_RUNG_SIDE << rung, variant, seconds);
    fm_array_free(&arrays[0]);
    fm_array_free(&arrays[1]);
    return status;
}

/* A CPU has no fast uniforms. */
static unsigned unsuited(const fm_device *device)
{
    return device->software ? 1U << FM_STRIP : 0;
}

const fm_job fm_matmul_job = {
    .name = "matmul",
    .variant_count = FM_VARIANT_COUNT,
    .variant_name = variant_name,
    .unsuited = unsuited,
    .check = check,
    .time = time_rung,
    .rung_count = RUNG_COUNT,
    .first_rung_work = 2.0 * FIRST_RUNG_SIDE * FIRST_RUNG_SIDE * FIRST_RUNG_SIDE,
};

/* Shaders that only some shapes and chips need, and that no known answer therefore reaches. */
static fm_status compile_helpers(fm_device *device, int variant)
{
    (void)variant;
    fm_program *program;
    FM_TRY(fm_refold_compile(device, false, &program));
    FM_TRY(fm_refold_compile(device, true, &program));
    return fm_program_get(device, "matmul/add.glsl", NULL, &program);
}

const fm_job fm_matmul_helpers_job = { "matmul-helpers", 1, fm_only_variant,
                                       .check = compile_helpers };

const fm_job *fm_gemm_job(const fm_gemm *gemm)
{
    return gemm->extended ? &fm_extended_matmul_job : &fm_matmul_job;
}

fm_status fm_matmul_choose(fm_device *device, const fm_gemm *gemm, int *variant)
{
    /* A strip is one draw, and a narrow one cannot keep a GPU busy. */
    enum {
        NARROWEST_STRIP = 1024
    };
    size_t width = FM_MIN(gemm->columns, (size_t)device->caps.max_texture);
    if (gemm->extended)
        FM_TRY(fm_check_extended(device, false));
    return fm_choose_variant(device, fm_gemm_job(gemm), fm_gemm_flops(gemm),
                             !gemm->extended && width < NARROWEST_STRIP ? 1U << FM_STRIP : 0,
                             variant);
}

fm_status fm_matmul_prepare(fm_device *device, bool extended, size_t m, size_t n, size_t k,
                            int *variant)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(
        device, fm_matmul_choose(device, &(fm_gemm){ m, n, k, .extended = extended }, variant));
}
