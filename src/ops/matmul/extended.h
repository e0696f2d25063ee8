/* Products of doubles in host memory, in float-float arithmetic. */
#ifndef FM_OPS_MATMUL_EXTENDED_H
#define FM_OPS_MATMUL_EXTENDED_H

#include "core/tuner.h"
#include "ops/matmul/blocks.h"

extern const fm_job fm_extended_matmul_job;

fm_status fm_extended_gemm_run(fm_device *device, const fm_gemm *gemm, int variant);

#endif
