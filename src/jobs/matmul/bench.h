/* The parts of matmul's benchmark. */
#ifndef FM_JOBS_MATMUL_BENCH_H
#define FM_JOBS_MATMUL_BENCH_H

#include <jansson.h>

#include "device/device.h"
#include "jobs/matmul/unstable.h"

fm_status fm_bench_extended_matmul(const fm_bench *setting, int n, double single_gflops,
                                   json_t *results);

/* Row-major square products on the CPU: OpenBLAS where it is installed, else a plain loop. */
const char *fm_cpu_matmul_name(void);
void fm_cpu_matmul(int n, const float *a, const float *b, float *c);

#endif
