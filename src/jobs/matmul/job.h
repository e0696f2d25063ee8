/* Matrix multiplication as the tuner, selftest and bench see it. */
#ifndef FM_JOBS_MATMUL_JOB_H
#define FM_JOBS_MATMUL_JOB_H

#include "device/tuner.h"
#include "jobs/matmul/blocks.h"
#include "jobs/matmul/unstable.h"

/* Only the sizes and the precision in `gemm` matter. */
const fm_job *fm_gemm_job(const fm_gemm *gemm);
fm_status fm_matmul_choose(fm_device *device, const fm_gemm *gemm, int *variant);

/* The work of fm_matmul. */
fm_status fm_multiply_arrays(fm_device *device, const fm_array *a, const fm_array *b, fm_array *c);

#endif
