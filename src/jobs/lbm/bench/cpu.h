/* A flow on the CPU, as a rival for the benchmark. */
#ifndef FM_JOBS_LBM_BENCH_CPU_H
#define FM_JOBS_LBM_BENCH_CPU_H

/* Million cell updates a second on a square or a cube, or 0 if there is no memory for it. */
double fm_cpu_mlups(int dimensions, int side);

#endif
