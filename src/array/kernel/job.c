/* Kernels with known answers, and the race between one element a fragment and four. */
#include <math.h>
#include <stdio.h>

#include "array/kernel/plan.h"
#include "array/kernel/status.h"
#include "compat/os.h"
#include "device/tuner.h"
#include "lang/random.h"

enum {
    ROWS = 9,
    COLUMNS = 11,
    COUNT = ROWS * COLUMNS,
    FIRST_RUNG_SIDE = 128
};

typedef struct trial {
    fm_kernel *kernel;
    fm_array *a, *b, *c;
} trial;

static fm_status start(trial *t, fm_device *device, const fm_kernel_desc *desc, int variant)
{
    FM_TRY(fm_kernel_create(device, &t->kernel, desc));
    t->kernel->lanes = variant == FM_FOUR_LANES ? FM_MOST_LANES : 1;
    return FM_OK;
}

static fm_status finish(trial *t, fm_status status)
{
    fm_array_free(&t->a), fm_array_free(&t->b), fm_array_free(&t->c);
    fm_kernel_free(&t->kernel);
    return status;
}

static fm_status make_array(const trial *t, fm_array **array, const float *values)
{
    return fm_array_create(t->kernel->device, array,
                           FM_ARRAY(.ndim = 2, .shape = { ROWS, COLUMNS },
                                    .data = fm_span_of(values, COUNT * sizeof *values)));
}

static fm_status only_compile(const trial *t, int64_t fold)
{
    fm_device *device = t->kernel->device;
    fm_program *program;
    const fm_form form = fm_form_of(device, FM_FLOAT32, 2, (size_t[3]){ ROWS, COLUMNS });
    FM_TRY(fm_status_compile(device, &program));
    for (int packs = 0; packs < 2 && t->kernel->lanes > 1; packs++)
        FM_TRY(fm_lanes_compile(device, FM_FLOAT32, packs, &program));
    return fm_kernel_compile_only(t->kernel, &(fm_launch){ { form, form }, { form }, fold });
}

static bool is_known_answer(const float *a, const float *b, const float *c)
{
    bool right = true;
    for (int i = 0; i < COUNT; i++) {
        int y = i / COLUMNS, x = i % COLUMNS;
        float expected = a[i] + a[(y + 1) % ROWS * COLUMNS + (x + COLUMNS - 1) % COLUMNS] + b[x];
        for (int k = 0; k < ROWS; k++)
            expected += 2 * a[y * COLUMNS + k] * b[k * COLUMNS + x];
        right &= c[i] == expected;
    }
    return right;
}

/* The second run reads outside `b` in its second step, and must be caught. */
static fm_status check_reads(trial *t, fm_device *device, int variant)
{
    FM_TRY(start(t, device,
                 FM_KERNEL(.source = fm_glsl_text("kernel/known.glsl"), .name = "kernel/known.glsl",
                           .inputs = { { "a", FM_EDGE_WRAP }, { "b" } }, .outputs = { "c" }),
                 variant));
    FM_TRY(fm_source_set(&t->kernel->source, "weight", (double[]){ 2 }, 1));
    if (device->compile_only)
        return only_compile(t, ROWS);
    float values[3][COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < 3 * COUNT; i++)
        values[i / COUNT][i % COUNT] = (float)(fm_random(&seed) % 16);
    FM_TRY(make_array(t, &t->a, values[0]));
    FM_TRY(make_array(t, &t->b, values[1]));
    FM_TRY(make_array(t, &t->c, values[2]));
    fm_run_desc run = { .inputs = { t->a, t->b }, .outputs = { t->c }, .fold = ROWS };
    FM_TRY(fm_kernel_execute(t->kernel, &run));
    FM_TRY(fm_array_flatten(t->c));
    FM_TRY(fm_array_download(t->c, values[2]));
    run.steps = 2;
    fm_status status = fm_kernel_execute(t->kernel, &run);
    if (status != FM_OK && status != FM_E_INDEX)
        return status;
    return status == FM_E_INDEX && is_known_answer(values[0], values[1], values[2])
               ? FM_OK
               : FM_FAIL(FM_E_WRONG_ANSWER, "a kernel got a known answer wrong");
}

static fm_status check(fm_device *device, int variant)
{
    trial t = { NULL };
    if (variant == FM_FOUR_LANES && !device->caps.float_textures)
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "four elements a fragment need float textures; use variant 1x1");
    return finish(&t, check_reads(&t, device, variant));
}

static fm_status time_stencil(trial *t, fm_device *device, int variant, int rung, double *seconds)
{
    size_t side = (size_t)FIRST_RUNG_SIDE << rung;
    FM_TRY(start(t, device,
                 FM_KERNEL(.source = "void kernel() { c = a_near(-1, 0) + a_near(1, 0) + a_near(0, "
                                     "-1) + a_near(0, 1) - 4.0 * a(); }",
                           .inputs = { { "a", FM_EDGE_CLAMP, "c" } }, .outputs = { "c" }),
                 variant));
    FM_TRY(fm_array_create(device, &t->a, FM_ARRAY(.ndim = 2, .shape = { side, side })));
    FM_TRY(fm_array_create_like(t->a, &t->c));
    for (int is_warm = 0; is_warm < 2; is_warm++) {
        double started = fm_os_seconds();
        FM_TRY(fm_kernel_execute(
            t->kernel, FM_RUN(.inputs = { t->a }, .outputs = { t->c }, .steps = is_warm ? 8 : 2)));
        FM_TRY(fm_batch_finish(device));
        *seconds = fm_os_seconds() - started;
    }
    return FM_OK;
}

static fm_status time_variant(fm_device *device, int variant, int rung, double *seconds)
{
    trial t = { NULL };
    return finish(&t, time_stencil(&t, device, variant, rung, seconds));
}

static const char *variant_name(int variant)
{
    return variant == FM_FOUR_LANES ? "2x2" : "1x1";
}

/* There the packed stencil takes ten times the instructions. */
static unsigned unsuited(const fm_device *device)
{
    return device->profile == FM_PROFILE_SM2 ? 1U << FM_FOUR_LANES : 0;
}

const fm_job fm_kernel_job = {
    "run",           2,
    variant_name,    unsuited,
    check,           time_variant,
    .rung_count = 5, .first_rung_work = 8.0 * FIRST_RUNG_SIDE * FIRST_RUNG_SIDE * 150
};

static fm_status check_maths_with(trial *t, fm_device *device)
{
    char text[1024];
    bool draws = device->caps.mantissa_bits >= 24 && device->caps.infinities;
    snprintf(text, sizeof text, "#define RANDOM %d\n%s", draws,
             fm_glsl_text("kernel/known_maths.glsl"));
    FM_TRY(start(t, device,
                 FM_KERNEL(.source = text, .name = "kernel/known_maths.glsl", .inputs = { { "a" } },
                           .outputs = { "c" }),
                 FM_ONE_LANE));
    if (device->compile_only)
        return only_compile(t, 0);
    float a[COUNT], c[COUNT];
    for (int i = 0; i < COUNT; i++)
        a[i] = (float)(2 * i - COUNT) / 64;
    FM_TRY(make_array(t, &t->a, a));
    FM_TRY(make_array(t, &t->c, a));
    FM_TRY(fm_kernel_execute(t->kernel, FM_RUN(.inputs = { t->a }, .outputs = { t->c })));
    FM_TRY(fm_array_download(t->c, c));
    for (int i = 0; i < COUNT; i++) {
        double x = (double)a[i],
               random = draws ? ldexp(fm_squares((uint64_t)i, fm_random_key(0, 0)) >> 8, -24) : 0;
        double expected =
            tanh(x) + sin(10 * x) + (7 * x - 2.5 * floor(7 * x / 2.5)) + (int)(20 * x) % 7 + random;
        if (!(fabs((double)c[i] - expected) < ldexp(128, -device->caps.mantissa_bits)))
            return FM_FAIL(FM_E_WRONG_ANSWER, "a kernel's functions gave %g for %g", (double)c[i],
                           expected);
    }
    return FM_OK;
}

static fm_status check_maths(fm_device *device, int variant)
{
    trial t = { NULL };
    (void)variant;
    return finish(&t, check_maths_with(&t, device));
}

const fm_job fm_maths_job = { "maths", 1, fm_only_variant, .check = check_maths };
