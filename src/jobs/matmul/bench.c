/* Square products on random data, by size and by variant. Every timed result is checked. */
#include <fragmill/matmul.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "jobs/matmul/bench.h"
#include "jobs/matmul/job.h"
#include "jobs/matmul/variants.h"

typedef struct problem {
    const fm_bench *setting;
    int n;
    size_t count;
    float *a, *b, *c;
    fm_array *arrays[3];
} problem;

static fm_status problem_create(problem *p, const fm_bench *setting, int n)
{
    size_t side = (size_t)n, count = side * side;
    *p = (problem){
        .setting = setting, .n = n, .count = count, .a = calloc(3 * count, sizeof(float))
    };
    if (!p->a)
        return FM_FAIL(FM_E_HOST_MEMORY, "out of memory at n = %d", n);
    p->b = p->a + count;
    p->c = p->b + count;
    fm_bench_fill(p->a, 2 * count, side);
    return FM_OK;
}

static fm_status problem_upload(problem *p)
{
    size_t side = (size_t)p->n;
    for (size_t i = 0; i < FM_COUNT(p->arrays); i++) {
        fm_span data = fm_span_of(p->a + i * p->count, p->count * sizeof(float));
        FM_TRY(fm_array_new(p->setting->device, &p->arrays[i],
                            FM_ARRAY(.ndim = 2, .shape = { side, side }, .data = data)));
    }
    return FM_OK;
}

static void problem_destroy(problem *p)
{
    for (size_t i = 0; i < FM_COUNT(p->arrays); i++)
        fm_array_destroy(&p->arrays[i]);
    free(p->a);
}

static fm_status on_device(void *user)
{
    problem *p = user;
    return fm_matmul(p->setting->device, p->arrays[0], p->arrays[1], p->arrays[2]);
}

static fm_status with_transfers(void *user)
{
    problem *p = user;
    return fm_sgemm(p->setting->device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, p->n, p->n, p->n, 1,
                    p->a, p->n, p->b, p->n, 0, p->c, p->n);
}

static fm_status on_cpu(void *user)
{
    problem *p = user;
    fm_cpu_matmul(p->n, p->a, p->b, p->c);
    return FM_OK;
}

static double flops_of(int n)
{
    return 2.0 * n * n * n;
}

static fm_status measure(problem *p, fm_status (*work)(void *), double *gflops)
{
    fm_span result = fm_span_of(p->c, p->count * sizeof(float));
    double seconds;
    memset(result.data, 0, result.bytes); /* so that an earlier run's answer cannot pass */
    if (work == on_device)
        FM_TRY(fm_array_write(p->arrays[2], result));
    FM_TRY(fm_bench_time(p->setting, work, p, &seconds));
    *gflops = flops_of(p->n) / seconds * 1e-9;
    if (work == on_device)
        FM_TRY(fm_array_read(p->arrays[2], result));
    return fm_verify_product(p->setting, p->n, p->a, p->b, p->c);
}

/* Forces a variant, or with NULL gives the choice back to the tuner, and names the one in use. */
static fm_status use_variant(const fm_bench *setting, const char *forced, int n, const char **name)
{
    size_t side = (size_t)n;
    int variant = 0;
    FM_TRY(fm_want_variant(setting->device, &fm_matmul_job, forced, true));
    FM_TRY(fm_matmul_prepare(setting->device, false, side, side, side, &variant));
    *name = fm_variants[variant].name;
    return FM_OK;
}

typedef struct rates {
    double on_device, with_transfers, cpu;
} rates;

static fm_status measure_size(const fm_bench *setting, problem *p, rates *rate, json_t *rows)
{
    const char *variant;
    FM_TRY(use_variant(p->setting, NULL, p->n, &variant));
    FM_TRY(measure(p, with_transfers, &rate->with_transfers));
    FM_TRY(problem_upload(p));
    FM_TRY(measure(p, on_device, &rate->on_device));
    FM_TRY(measure(p, on_cpu, &rate->cpu));
    double share = rate->on_device * 1e9 / setting->flops_per_second;
    fm_bench_print(p->setting, "  %5d  %-7s %13.1f %9.0f%% %15.1f %9.1f\n", p->n, variant,
                   rate->on_device, 100 * share, rate->with_transfers, rate->cpu);
    json_array_append_new(rows, json_pack("{si ss sf sf sf sf}", "n", p->n, "variant", variant,
                                          "on_device_gflops", rate->on_device, "share_of_ceiling",
                                          share, "with_transfers_gflops", rate->with_transfers,
                                          "cpu_gflops", rate->cpu));
    return FM_OK;
}

static void tell_crossover(const fm_bench *setting, const char *how, const char *key, int from,
                           int largest, json_t *results)
{
    if (from)
        fm_bench_print(setting, "  %s, this device beats the CPU from n = %d.\n", how, from);
    else
        fm_bench_print(setting, "  %s, this device never beats the CPU (tried up to n = %d).\n",
                       how, largest);
    json_object_set_new(results, key, from ? json_integer(from) : json_null());
}

/* Doubles the size until a product would take seconds, or would not fit. */
static fm_status measure_sizes(const fm_bench *setting, int *largest, json_t *results)
{
    enum {
        SMALLEST = 32,
        USUAL_LARGEST = 4096
    };
    const double slow_seconds = 2;
    int limit = setting->size ? setting->size : USUAL_LARGEST, wins_resident = 0, wins_whole = 0;
    json_t *rows = json_array();
    json_object_set_new(results, "cpu", json_string(fm_cpu_matmul_name()));
    json_object_set_new(results, "sizes", rows);
    fm_bench_print(setting, "\nmatmul, in GFLOP/s; the CPU is %s\n  %5s  %-7s %13s %10s %15s %9s\n",
                   fm_cpu_matmul_name(), "n", "variant", "on the device", "of ceiling",
                   "with transfers", "CPU");

    for (int n = SMALLEST; n > *largest; n = FM_MIN(2 * n, limit)) {
        problem p;
        rates rate;
        fm_status status = problem_create(&p, setting, n);
        if (status == FM_OK)
            status = measure_size(setting, &p, &rate, rows);
        problem_destroy(&p);
        if (status == FM_E_DEVICE_MEMORY && *largest > 0)
            break;
        FM_TRY(status);
        *largest = n;
        wins_resident = rate.on_device <= rate.cpu ? 0 : wins_resident ? wins_resident : n;
        wins_whole = rate.with_transfers <= rate.cpu ? 0 : wins_whole ? wins_whole : n;
        if (!setting->size && flops_of(2 * n) * 1e-9 / rate.on_device > slow_seconds)
            break;
    }
    tell_crossover(setting, "With transfers", "beats_cpu_from", wins_whole, *largest, results);
    tell_crossover(setting, "On arrays that stay there", "beats_cpu_on_device_from", wins_resident,
                   *largest, results);
    return FM_OK;
}

static fm_status measure_variants(problem *p, json_t *results)
{
    double teaching_gflops = 0;
    json_t *rates_by_name = json_object();
    json_object_set_new(results, "variants_n", json_integer(p->n));
    json_object_set_new(results, "variants_gflops", rates_by_name);
    FM_TRY(problem_upload(p));
    fm_bench_print(p->setting, "\n  each variant on the device at n = %d\n", p->n);
    for (int variant = FM_SIMPLE; variant >= 0; variant--) {
        const char *name;
        double gflops;
        fm_status status = use_variant(p->setting, fm_variants[variant].name, p->n, &name);
        if (fm_rules_out_variant(status))
            continue;
        FM_TRY(status);
        FM_TRY(measure(p, on_device, &gflops));
        json_object_set_new(rates_by_name, name, json_real(gflops));
        fm_bench_print(p->setting, "    %-7s %8.2f GFLOP/s", name, gflops);
        if (variant == FM_SIMPLE) {
            teaching_gflops = gflops;
            fm_bench_print(p->setting, "  (the teaching shader)");
        } else if (teaching_gflops > 0) {
            fm_bench_print(p->setting, "  %.1f times the teaching shader",
                           gflops / teaching_gflops);
        }
        fm_bench_print(p->setting, "\n");
    }
    return FM_OK;
}

static fm_status compare_precisions(const fm_bench *setting, int n, json_t *results)
{
    problem p;
    double gflops = 0;
    FM_TRY(use_variant(setting, NULL, n, &(const char *){ NULL }));
    fm_status status = problem_create(&p, setting, n);
    if (status == FM_OK)
        status = measure(&p, with_transfers, &gflops);
    problem_destroy(&p);
    return status == FM_OK ? fm_bench_extended_matmul(setting, n, gflops, results) : status;
}

static fm_status tune(fm_device *device)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, fm_tune(device, &fm_matmul_job));
}

fm_status fm_bench_matmul(const fm_bench *setting, json_t *results)
{
    enum {
        VARIANTS_SIZE = 1024,
        EXTENDED_SIZE = 2048
    };
    int largest = 0;
    FM_TRY(tune(setting->device));
    FM_TRY(measure_sizes(setting, &largest, results));

    problem p;
    fm_status status = problem_create(&p, setting, FM_MIN(VARIANTS_SIZE, largest));
    if (status == FM_OK)
        status = measure_variants(&p, results);
    problem_destroy(&p);
    FM_TRY(status);
    return compare_precisions(
        setting, FM_MIN(setting->device->software ? VARIANTS_SIZE : EXTENDED_SIZE, largest),
        results);
}
