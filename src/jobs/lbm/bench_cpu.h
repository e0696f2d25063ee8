/* The cavity on the CPU, as a rival for the benchmark. */
#ifndef FM_JOBS_LBM_BENCH_CPU_H
#define FM_JOBS_LBM_BENCH_CPU_H

/* Million cell updates a second, or 0 if there is no memory for the grid. */
double fm_cpu_mlups(int side);

#endif
