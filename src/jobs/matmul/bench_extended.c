/* fm_dgemm, transfers included, to set beside fm_sgemm. */
#include <fragmill/matmul.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "jobs/matmul/bench.h"
#include "jobs/matmul/job.h"

typedef struct problem {
    const fm_bench *setting;
    int n;
    double *a, *b, *c;
} problem;

static fm_status multiply(void *user)
{
    problem *p = user;
    return fm_dgemm(p->setting->device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, p->n, p->n, p->n, 1,
                    p->a, p->n, p->b, p->n, 0, p->c, p->n);
}

/* The relative error over a sample of the elements. */
static double error_of(const problem *p)
{
    size_t side = (size_t)p->n;
    uint64_t seed = side;
    double error = 0, size = 0;
    for (int sample = 0; sample < 200; sample++) {
        size_t row = fm_random(&seed) % side, column = fm_random(&seed) % side;
        double sum = 0;
        for (size_t k = 0; k < side; k++)
            sum += p->a[row * side + k] * p->b[k * side + column];
        error += pow(p->c[row * side + column] - sum, 2);
        size += sum * sum;
    }
    return sqrt(error / size);
}

static fm_status measure(problem *p, double single_gflops, json_t *results)
{
    size_t side = (size_t)p->n;
    fm_gemm sizes = { side, side, side, .extended = true };
    int variant;
    fm_status status = fm_matmul_prepare(p->setting->device, true, side, side, side, &variant);
    if (fm_is_beyond_device(status))
        return FM_OK;
    FM_TRY(status);
    double seconds;
    FM_TRY(fm_bench_time(p->setting, multiply, p, &seconds));
    double gflops = fm_gemm_flops(&sizes) / seconds * 1e-9, error = error_of(p);
    if (!(error < 1e-12))
        return FM_FAIL(FM_E_WRONG_ANSWER, "the timed extended product is off by %g", error);
    const char *name = fm_gemm_job(&sizes)->variant_name(variant);
    fm_bench_print(
        p->setting,
        "\n  at n = %d with transfers: extended (%s) %.2f GFLOP/s with a relative error of "
        "%.1e; single %.1f\n",
        p->n, name, gflops, error, single_gflops);
    json_object_set_new(results, "extended",
                        json_pack("{si ss sf sf sf}", "n", p->n, "variant", name,
                                  "with_transfers_gflops", gflops, "relative_error", error,
                                  "single_gflops", single_gflops));
    return FM_OK;
}

fm_status fm_bench_extended_matmul(const fm_bench *setting, int n, double single_gflops,
                                   json_t *results)
{
    size_t count = (size_t)n * (size_t)n;
    problem p = { setting, n, calloc(3 * count, sizeof(double)) };
    if (!p.a)
        return FM_FAIL(FM_E_HOST_MEMORY, "out of memory at n = %d", n);
    p.b = p.a + count;
    p.c = p.b + count;
    uint64_t seed = count;
    for (size_t i = 0; i < 2 * count; i++)
        p.a[i] = fm_random(&seed) / 2.1e9 - 1;
    fm_status status = measure(&p, single_gflops, results);
    free(p.a);
    return status;
}
