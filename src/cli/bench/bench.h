/* What the benchmarks of the jobs share. */
#ifndef FM_CLI_BENCH_BENCH_H
#define FM_CLI_BENCH_BENCH_H

#include "cli/cli.h"
#include "ops/ceilings.h"

typedef struct bench {
    cli *run;
    fm_ceilings ceilings;
    int size; /* from --size; 0 leaves it to the job */
} bench;

/* The shortest of several runs, after one to warm up. A slow one is run only once or twice. */
fm_status bench_time(fm_status (*work)(void *user), void *user, double *seconds);

fm_status bench_matmul(const bench *setting, json_t *results);
fm_status bench_run(const bench *setting, json_t *results);
fm_status bench_reduce(const bench *setting, json_t *results);
fm_status bench_scan(const bench *setting, json_t *results);
fm_status bench_sort(const bench *setting, json_t *results);
fm_status bench_blur(const bench *setting, json_t *results);
fm_status bench_lbm(const bench *setting, json_t *results);
fm_status bench_nbody(const bench *setting, json_t *results);
fm_status bench_pic(const bench *setting, json_t *results);
fm_status bench_prp(const bench *setting, json_t *results);
fm_status bench_tf(const bench *setting, json_t *results);

fm_status bench_extended_matmul(const bench *setting, int n, double single_gflops, json_t *results);

/* Times `fragmill matmul` as a process, on n x n matrices. */
fm_status bench_matmul_command(const bench *setting, int n, double teaching_gflops,
                               json_t *results);

/* Row-major square products on the CPU: OpenBLAS where it is installed, else a plain loop. */
const char *cpu_matmul_name(void);
void cpu_matmul(int n, const float *a, const float *b, float *c);

/* Million cell updates a second, or 0 if there is no memory for the grid. */
double cpu_lbm_mlups(int side);

/* Seeded numbers from -1 to 1. */
void bench_fill(float *values, size_t count, uint64_t seed);

/* Checks a sample of c = a b against sums in double precision. */
fm_status bench_verify(cli *run, int n, const float *a, const float *b, const float *c);

#endif
