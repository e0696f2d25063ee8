/* The CPU's side of the matmul benchmark: a rival, and a check on the device's answers. */
#include <fragmill/matmul.h>
#include <math.h>
#include <string.h>

#include "compat/os.h"
#include "jobs/matmul/bench.h"

typedef void (*sgemm_fn)(int, int, int, int, int, int, float, const float *, int, const float *,
                         int, float, float *, int);

static sgemm_fn openblas_sgemm(void)
{
    return (sgemm_fn)fm_os_function(fm_os_library("libopenblas.so.0"), "cblas_sgemm");
}

const char *fm_cpu_matmul_name(void)
{
    return openblas_sgemm()
               ? "OpenBLAS on all cores"
               : "a plain C loop on one core (OpenBLAS, which is far faster, is not installed)";
}

void fm_cpu_matmul(int n, const float *a, const float *b, float *c)
{
    sgemm_fn sgemm = openblas_sgemm();
    if (sgemm) {
        sgemm(FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, n, n, n, 1, a, n, b, n, 0, c, n);
        return;
    }
    size_t side = (size_t)n;
    memset(c, 0, side * side * sizeof *c);
    for (size_t row = 0; row < side; row++)
        for (size_t k = 0; k < side; k++)
            for (size_t column = 0; column < side; column++)
                c[row * side + column] += a[row * side + k] * b[k * side + column];
}

fm_status fm_verify_product(const fm_bench *setting, int n, const float *a, const float *b,
                            const float *c)
{
    enum {
        SAMPLES = 200
    };
    size_t side = (size_t)n;
    uint64_t seed = side;
    /* With mixed signs, rounding errors add up like a random walk. This allows many times that. */
    double tolerance = 4 * sqrt(n) * ldexp(1, -setting->device->caps.mantissa_bits);
    for (int sample = 0; sample < SAMPLES; sample++) {
        size_t row = fm_random(&seed) % side, column = fm_random(&seed) % side;
        double sum = 0, sum_of_sizes = 0, got = (double)c[row * side + column];
        for (size_t k = 0; k < side; k++) {
            double term = (double)a[row * side + k] * (double)b[k * side + column];
            sum += term;
            sum_of_sizes += fabs(term);
        }
        if (!(fabs(got - sum) <= tolerance * sum_of_sizes))
            return FM_FAIL(FM_E_WRONG_ANSWER,
                           "at n = %d, element [%zu, %zu] came out as %g, not %g", n, row, column,
                           got, sum);
    }
    return FM_OK;
}
