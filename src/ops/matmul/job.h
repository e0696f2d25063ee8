/* Matrix multiplication as the tuner, selftest and bench see it. */
#ifndef FM_OPS_MATMUL_JOB_H
#define FM_OPS_MATMUL_JOB_H

#include "core/tuner.h"
#include "ops/matmul/blocks.h"

extern const fm_job fm_matmul_job;

/* Only the sizes and the precision in `gemm` matter. */
const fm_job *fm_gemm_job(const fm_gemm *gemm);
fm_status fm_matmul_choose(fm_device *device, const fm_gemm *gemm, int *variant);

/* The same as a call of its own, which first forces a variant by name or, with NULL, none. */
fm_status fm_matmul_prepare(fm_device *device, const char *forced, const fm_gemm *gemm,
                            int *variant);

#endif
