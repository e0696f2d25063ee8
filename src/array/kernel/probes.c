/* What a driver gets right. Its own sqrt or log is quicker than ours, so a kernel uses it if it is
 * as good. That is measured when a kernel first calls it, by a stricter bound than we promise. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "array/kernel/plan.h"
#include "lang/functions.h"

enum {
    SAMPLES = 2048,
    MOST_ULPS = 4
};

/* The edges, and by turns numbers of every size, moderate ones, and those near 1. */
static void choose_arguments(float *arguments)
{
    static const float edges[] = { 0, 1, INFINITY, NAN, FLT_MAX, FLT_MIN, 88.5F, 127.9F, 129, 200 };
    uint64_t seed = SAMPLES;
    for (size_t i = 0; i < SAMPLES; i += 2) {
        double share = fm_random(&seed) * 0x1p-32;
        double sizes[] = { exp2(253 * share - 126), 100 * share, share, 1 + exp2(-23 * share),
                           1 - exp2(-23 * share) };
        arguments[i] =
            i / 2 < FM_COUNT(edges) ? edges[i / 2] : (float)sizes[i / 2 % FM_COUNT(sizes)];
        arguments[i + 1] = -arguments[i];
    }
}

static bool is_right(const fm_function *function, double argument, double answer)
{
    double exact = function->of_one(argument), last_place = fabs(exact) * (double)FLT_EPSILON;
    if (!isfinite((float)exact))
        return isnan(exact) ? isnan(answer) : answer == (double)(float)exact;
    double allowed = MOST_ULPS * last_place + (double)FLT_MIN;
    if (function->of_one == exp) /* the rounding of its exponent */
        allowed += fmin(fabs(argument), 128) * last_place;
    if (function->of_one == sin || function->of_one == cos)
        allowed += fmin(fabs(argument), 1) * 2e-7;
    return fabs(answer - exact) <= allowed;
}

static fm_status run_on(fm_kernel *kernel, fm_array *arrays[2], float numbers[SAMPLES])
{
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_array_create(kernel->device, &arrays[i],
                               FM_ARRAY(.ndim = 1, .shape = { SAMPLES },
                                        .data = fm_span_of(numbers, SAMPLES * sizeof *numbers))));
    FM_TRY(fm_kernel_execute(kernel, FM_RUN(.inputs = { arrays[0] }, .outputs = { arrays[1] })));
    return fm_array_download(arrays[1], numbers);
}

/* Replaces the numbers x with the kernel's y. */
static fm_status run_probe(fm_device *device, fm_dialect dialect, const char *text,
                           float numbers[SAMPLES])
{
    fm_kernel *kernel;
    fm_array *arrays[2] = { NULL };
    FM_TRY(fm_kernel_create(
        device, &kernel,
        FM_KERNEL(.source = text, .name = "probe", .inputs = { { "x" } }, .outputs = { "y" })));
    kernel->lanes = 1;
    kernel->dialect = dialect;
    fm_status status = run_on(kernel, arrays, numbers);
    fm_array_free(&arrays[0]);
    fm_array_free(&arrays[1]);
    fm_kernel_free(&kernel);
    return status;
}

static fm_status measure(fm_device *device, fm_dialect dialect, const fm_function *function,
                         bool *is_sound)
{
    char text[64];
    float arguments[SAMPLES], answers[SAMPLES];
    choose_arguments(arguments);
    memcpy(answers, arguments, sizeof answers);
    snprintf(text, sizeof text, "void kernel() { y = %s(x()); }", function->name);
    FM_TRY(run_probe(device, dialect, text, answers));
    *is_sound = true;
    for (int i = 0; i < SAMPLES; i++)
        *is_sound &= is_right(function, (double)arguments[i], (double)answers[i]);
    return FM_OK;
}

fm_status fm_measure_functions(fm_device *device, unsigned functions)
{
    const fm_caps *caps = &device->caps;
    if (device->compile_only || caps->mantissa_bits < FLT_MANT_DIG || !fm_has_whole_range(caps))
        return FM_OK;
    for (int i = 0; i < FM_MEASURED_FUNCTIONS; i++) {
        unsigned bit = 1U << i & functions & ~device->measured_functions;
        bool is_sound = false;
        device->trusted_functions |= bit; /* so that the probe calls the driver's */
        fm_status status =
            bit ? measure(device, fm_gl_dialect(&device->gl), &fm_functions[i], &is_sound) : FM_OK;
        device->trusted_functions &= is_sound ? ~0U : ~bit;
        FM_TRY(status == FM_E_DEVICE_MEMORY ? FM_OK : status); /* ours will do */
        device->measured_functions |= bit;
    }
    return FM_OK;
}

/* softpipe stores all four fragments of a quad at the first one's index. */
fm_status fm_try_stores(fm_device *device)
{
    if (device->has_tried_stores || device->compile_only)
        return FM_OK;
    float numbers[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        numbers[i] = (float)(i % 20);
    device->has_tried_stores = true; /* so that the probe itself runs */
    fm_status status =
        run_probe(device, fm_gl_dialect(&device->gl),
                  "void kernel() { float h[20]; h[int(x())] = 1.0; y = h[3]; }", numbers);
    device->has_tried_stores = status == FM_OK;
    for (int i = 0; i < SAMPLES && status == FM_OK; i++)
        device->misplaces_stores |= numbers[i] != (float)(i % 20 == 3);
    return status;
}

/* ES 1.00 lets a driver round what a shader writes to 11 bits, and NVIDIA's does. */
fm_status fm_try_dialect(fm_device *device, fm_dialect dialect)
{
    bool is_sound = false;
    FM_TRY(measure(device, dialect, &(fm_function){ "abs", .of_one = fabs }, &is_sound));
    return is_sound
               ? FM_OK
               : FM_FAIL(FM_E_UNSUPPORTED, "in the dialect %s, %s does not keep a float's digits%s",
                         fm_dialect_names[dialect], device->name,
                         device->caps.float_textures ? ". Try it with profile rgba8" : "");
}
