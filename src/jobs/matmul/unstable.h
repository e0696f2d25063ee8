/* UNSTABLE, and not installed: what the fragmill program needs of products beyond the public API.
 */
#ifndef FM_JOBS_MATMUL_UNSTABLE_H
#define FM_JOBS_MATMUL_UNSTABLE_H

#include "device/unstable.h"

extern const fm_job fm_matmul_job, fm_extended_matmul_job, fm_matmul_helpers_job;

/* Compiles, checks and tunes as an m x k by k x n product would, and gives the variant. */
fm_status fm_matmul_prepare(fm_device *device, bool extended, size_t m, size_t n, size_t k,
                            int *variant);

fm_benchmark fm_bench_matmul;
/* Checks a sample of c = a b against sums in double precision. */
fm_status fm_verify_product(const fm_bench *setting, int n, const float *a, const float *b,
                            const float *c);

#endif
