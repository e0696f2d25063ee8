/* The benchmark of products, and then of `fragmill matmul` as a whole. */
#ifndef FM_APP_MATMUL_BENCH_H
#define FM_APP_MATMUL_BENCH_H

#include "app/cli.h"
#include "jobs/matmul/unstable.h"

fm_benchmark cli_bench_matmul;

#endif
