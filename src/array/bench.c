/* Users' kernels and the primitives, on arrays that are already on the device. */
#include <fragmill/fragmill.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array/kernel/plan.h"
#include "base/buffer.h"
#include "compat/os.h"

enum {
    USUAL_CALLS = 10
};

typedef struct trial {
    const fm_bench *setting;
    json_t *results;
    size_t side, count;
    float *given, *got;
    fm_array *x, *y, *z; /* x and y both hold `given` */
    fm_kernel *kernel;
    fm_bytes text;
    fm_reduced sum;

    fm_status (*call)(struct trial *t);
    int calls;
    bool held; /* between fm_begin and fm_end */
} trial;

static fm_status make_calls(void *user)
{
    trial *t = user;
    fm_status status = t->held ? fm_begin(t->setting->device) : FM_OK;
    for (int i = 0; i < t->calls && status == FM_OK; i++)
        status = t->call(t);
    fm_status ended = t->held ? fm_end(t->setting->device) : FM_OK;
    return status == FM_OK ? ended : status;
}

/* Also reads z, for checking. */
static fm_status time_call(trial *t, fm_status (*call)(trial *t), int calls, double *seconds)
{
    t->call = call;
    t->calls = calls;
    FM_TRY(fm_bench_time(t->setting, make_calls, t, seconds));
    *seconds /= calls;
    return fm_array_read(t->z, fm_span_of(t->got, t->count * sizeof(float)));
}

static fm_status record(trial *t, bool right, const char *key, const char *label, double figure,
                        const char *unit)
{
    if (!right)
        return FM_FAIL(FM_E_WRONG_ANSWER, "the timed result of '%s' is wrong", label);
    fm_bench_print(t->setting, "  %-44s %9.4g %s\n", label, figure, unit);
    json_object_set_new(t->results, key, json_real(figure));
    return FM_OK;
}

static fm_status call_kernel(trial *t)
{
    return fm_kernel_run(t->kernel, FM_RUN(.inputs = { t->x, t->y }, .outputs = { t->z }));
}

static fm_status make_kernel(trial *t, const char *source)
{
    return fm_kernel_new(t->setting->device, &t->kernel,
                         FM_KERNEL(.source = source, .name = "bench",
                                   .inputs = { { "x", FM_EDGE_CLAMP }, { "y" } },
                                   .outputs = { "z" }));
}

static fm_status time_saxpy(trial *t, int calls, double *seconds, bool *right)
{
    if (!t->kernel)
        FM_TRY(make_kernel(t, "uniform float alpha; void kernel() { z = alpha * x() + y(); }"));
    FM_TRY(fm_kernel_set(t->kernel, "alpha", (double[]){ 3 }, 1));
    FM_TRY(time_call(t, call_kernel, calls, seconds));
    *right = true;
    for (size_t i = 0; i < t->count; i++)
        *right &= fabsf(t->got[i] - 4 * t->given[i]) < 1e-3F;
    return FM_OK;
}

static fm_status saxpy(trial *t)
{
    double seconds;
    bool right;
    FM_TRY(time_saxpy(t, USUAL_CALLS, &seconds, &right));
    return record(t, right, "saxpy_gb_per_s", "saxpy, at 12 bytes an element",
                  12e-9 * (double)t->count / seconds, "GB/s");
}

static fm_status small_kernel(trial *t)
{
    double seconds;
    bool right;
    FM_TRY(time_saxpy(t, 1000, &seconds, &right));
    FM_TRY(record(t, right, "small_kernel_us", "a small kernel again, after fm_begin",
                  seconds * 1e6, "us"));
    t->held = false;
    FM_TRY(time_saxpy(t, 100, &seconds, &right));
    return record(t, right, "small_kernel_alone_us", "the same, waiting for each", seconds * 1e6,
                  "us");
}

static fm_status stencil(trial *t)
{
    double seconds;
    FM_TRY(make_kernel(t, "void kernel() { z = x_near(-1, 0) + x_near(1, 0) + x_near(0, -1) + "
                          "x_near(0, 1) - 4.0 * x(); }"));
    FM_TRY(time_call(t, call_kernel, USUAL_CALLS, &seconds));
    bool right = true;
    for (size_t i = 0, n = t->side; i < t->count && n > 0; i++) {
        const float *x = t->given + i;
        float around = *(x - (i >= n ? n : 0)) + x[i + n < t->count ? n : 0] + *(x - (i % n > 0)) +
                       x[i % n + 1 < n];
        right &= fabsf(t->got[i] - (around - 4 * *x)) < 1e-3F;
    }
    return record(t, right, "stencil_gb_per_s", "5-point stencil, at 8 bytes an element",
                  8e-9 * (double)t->count / seconds, "GB/s");
}

static fm_status product(trial *t)
{
    double seconds;
    size_t n = t->side;
    FM_TRY(fm_kernel_new(t->setting->device, &t->kernel,
                         FM_KERNEL(.source = "void kernel() { for (int k = 0; k < a_size.x; k++) "
                                             "c += a(thread.y, k) * b(k, thread.x); }",
                                   .name = "bench", .inputs = { { "a" }, { "b" } },
                                   .outputs = { "c" })));
    FM_TRY(time_call(t, call_kernel, 1, &seconds));
    bool right = true;
    for (size_t row = 0; row < n; row++) {
        size_t column = (7 * row + 3) % n;
        double expected = 0;
        for (size_t k = 0; k < n; k++)
            expected += (double)t->given[row * n + k] * (double)t->given[k * n + column];
        right &= fabs((double)t->got[row * n + column] - expected) <
                 ldexp((double)n, 2 - t->setting->device->caps.mantissa_bits);
    }
    char label[64];
    snprintf(label, sizeof label, "product as a plain loop, n = %zu", n);
    return record(t, right, "product_gflops", label, 2e-9 * (double)(n * n * n) / seconds,
                  "GFLOP/s");
}

/* Of the usual things: reads, calls, branches, ints and short loops. */
static fm_status write_hundred_lines(fm_bytes *text)
{
    static const char start[] =
        "float ease(float t) { return t * t * (3.0 - 2.0 * t); }\nvoid kernel() {\n";
    FM_TRY(fm_bytes_add(text, start, sizeof start - 1));
    for (int i = 0; i < 14; i++) {
        fm_message lines = { "" };
        fm_message_add(&lines,
                       "{   vec2 slope = vec2(x_near(0, %d) - x(), x_near(%d, 0) - x());\n"
                       "    float size = length(slope) + 0.%d;\n"
                       "    int band = (thread.x + %d) / 8 %% 3;\n"
                       "    if (band == 1 && size > z)\n"
                       "        z += ease(clamp(size, 0.0, 1.0)) * sin(slope.x);\n"
                       "    for (int k = 0; k < 3; k++)\n"
                       "        z = 0.5 * z + y() * float(k); }\n",
                       i, -i, i, i);
        FM_TRY(fm_bytes_add(text, lines.text, strlen(lines.text)));
    }
    return fm_bytes_add(text, "}\n", 2);
}

/* All that we do from the text to the GLSL. The driver then compiles that. */
static fm_status call_compiler(trial *t)
{
    fm_device *device = t->setting->device;
    const fm_form form = fm_form_of(device, FM_FLOAT32, 2, t->x->shape);
    const fm_launch launch = {
        { form, form }, { form }, .max_iterations = FM_USUAL_MAX_ITERATIONS, .watched = -1
    };
    fm_schedule schedule = { 0 };
    fm_kernel_destroy(&t->kernel);
    FM_TRY(make_kernel(t, t->text.text));
    const fm_target target = fm_kernel_target(t->kernel);
    fm_status status = fm_compile(&t->kernel->source, &target, &launch, fm_first_strategy(device),
                                  false, &schedule);
    fm_schedule_free(&schedule);
    return status;
}

static fm_status compiler(trial *t)
{
    double seconds;
    FM_TRY(write_hundred_lines(&t->text));
    FM_TRY(time_call(t, call_compiler, USUAL_CALLS, &seconds));
    return record(t, true, "compile_ms", "compiling 100 lines, less the driver's share",
                  seconds * 1e3, "ms");
}

static double host_sum(const trial *t)
{
    double sum = 0;
    for (size_t i = 0; i < t->count; i++)
        sum += (double)t->given[i];
    return sum;
}

static bool is_the_sum(const trial *t, double sum)
{
    return fabs(sum - host_sum(t)) <
           ldexp(100 * (double)t->side, -t->setting->device->caps.mantissa_bits);
}

static fm_status call_sum(trial *t)
{
    return fm_reduce(t->x, FM_REDUCE_SUM, &t->sum);
}

static fm_status sum(trial *t)
{
    double seconds;
    FM_TRY(time_call(t, call_sum, USUAL_CALLS, &seconds));
    return record(t, is_the_sum(t, t->sum.value), "sum_gb_per_s", "sum, at 4 bytes an element",
                  4e-9 * (double)t->count / seconds, "GB/s");
}

static fm_status call_scan(trial *t)
{
    return fm_scan(t->x, t->z);
}

static fm_status scan(trial *t)
{
    double seconds;
    FM_TRY(time_call(t, call_scan, USUAL_CALLS, &seconds));
    return record(t, is_the_sum(t, (double)t->got[t->count - 1]), "scan_gb_per_s",
                  "prefix sum, at 8 bytes an element", 8e-9 * (double)t->count / seconds, "GB/s");
}

static fm_status call_sort(trial *t)
{
    return fm_sort(t->x, t->z);
}

static int compare(const void *one, const void *other)
{
    float a = *(const float *)one, b = *(const float *)other;
    return (a > b) - (a < b);
}

static fm_status sort(trial *t)
{
    double seconds;
    FM_TRY(time_call(t, call_sort, 1, &seconds));
    double start = fm_os_seconds();
    qsort(t->given, t->count, sizeof *t->given, compare);
    double on_the_cpu = fm_os_seconds() - start;
    bool right = true;
    for (size_t i = 0; i < t->count; i++)
        right &= fabsf(t->got[i] - t->given[i]) <
                 ldexpf(0.5F, 2 - t->setting->device->caps.mantissa_bits);
    FM_TRY(record(t, right, "sort_seconds", "sort", seconds, "s"));
    return record(t, true, "qsort_seconds", "qsort on one core", on_the_cpu, "s");
}

static fm_status call_blur(trial *t)
{
    return fm_blur(t->x, t->z, 2);
}

static fm_status blur(trial *t)
{
    double seconds, expected = 0;
    FM_TRY(time_call(t, call_blur, 1, &seconds));
    for (size_t y = 0; y <= 16; y++)
        for (size_t x = 0; x <= 16; x++)
            expected += exp(-pow(hypot((double)x - 8, (double)y - 8), 2) / 8) / (8 * M_PI) *
                        (double)t->given[y * t->side + x];
    return record(t, fabs((double)t->got[8 * t->side + 8] - expected) < 1e-3, "blur_million_per_s",
                  "blur at sigma 2", 1e-6 * (double)t->count / seconds, "million elements/s");
}

static fm_status prepare(trial *t, int ndim)
{
    fm_device *device = t->setting->device;
    fm_array_desc desc = { sizeof desc, ndim, { ndim == 1 ? t->count : t->side, t->side } };
    if (!t->given || !t->got)
        return FM_OUT_OF_MEMORY();
    fm_bench_fill(t->given, t->count, 1);
    FM_TRY(fm_array_new(device, &t->z, &desc));
    desc.data = fm_span_of(t->given, t->count * sizeof(float));
    FM_TRY(fm_array_new(device, &t->x, &desc));
    return fm_array_new(device, &t->y, &desc);
}

static fm_status measure(const fm_bench *setting, json_t *results, size_t side, int ndim,
                         fm_status (*work)(trial *t))
{
    size_t count = side * side;
    trial t = { setting,
                results,
                side,
                count,
                malloc(count * sizeof(float)),
                malloc(count * sizeof(float)),
                .held = true };
    fm_status status = prepare(&t, ndim);
    if (status == FM_OK)
        status = work(&t);
    status = status == FM_E_NO_FIT ? FM_OK : status;
    fm_kernel_destroy(&t.kernel);
    fm_array_destroy(&t.x), fm_array_destroy(&t.y), fm_array_destroy(&t.z);
    free(t.given), free(t.got), free(t.text.text);
    return status;
}

static size_t announce(const fm_bench *setting, json_t *results, const char *job)
{
    const fm_caps *caps = &setting->device->caps;
    size_t side = setting->size ? (size_t)setting->size : 4096;
    while (!setting->size &&
           (caps->single_channel ? 32U : 128U) * side * side >> 20 > (size_t)caps->memory_mb)
        side /= 2;
    fm_bench_print(setting, "\n%s, %zu x %zu elements\n", job, side, side);
    json_object_set_new(results, "elements", json_integer((json_int_t)side * (json_int_t)side));
    return side;
}

fm_status fm_bench_kernels(const fm_bench *setting, json_t *results)
{
    size_t side = announce(setting, results, "run");
    FM_TRY(measure(setting, results, side, 1, saxpy));
    FM_TRY(measure(setting, results, side, 2, stencil));
    FM_TRY(measure(setting, results, FM_MAX(2, side / (setting->device->software ? 4 : 2)), 2,
                   product));
    FM_TRY(measure(setting, results, 32, 2, compiler));
    return measure(setting, results, 32, 1, small_kernel);
}

fm_status fm_bench_reduce(const fm_bench *setting, json_t *results)
{
    return measure(setting, results, announce(setting, results, "reduce"), 1, sum);
}

fm_status fm_bench_scan(const fm_bench *setting, json_t *results)
{
    return measure(setting, results, announce(setting, results, "scan"), 1, scan);
}

fm_status fm_bench_sort(const fm_bench *setting, json_t *results)
{
    return measure(setting, results, announce(setting, results, "sort"), 1, sort);
}

fm_status fm_bench_blur(const fm_bench *setting, json_t *results)
{
    return measure(setting, results, announce(setting, results, "blur"), 2, blur);
}
