/* Products of doubles in host memory, in float-float arithmetic. */
#ifndef FM_JOBS_MATMUL_EXTENDED_H
#define FM_JOBS_MATMUL_EXTENDED_H

#include "device/tuner.h"
#include "jobs/matmul/blocks.h"
#include "jobs/matmul/unstable.h"

fm_status fm_extended_gemm_run(fm_device *device, const fm_gemm *gemm, int variant);

#endif
