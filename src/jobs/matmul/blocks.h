/* A product of any size, cut into blocks that fit the device's textures and memory. */
#ifndef FM_JOBS_MATMUL_BLOCKS_H
#define FM_JOBS_MATMUL_BLOCKS_H

#include "array/array.h"

/* A row-major matrix, on the device or else in host memory. */
typedef struct fm_operand {
    const fm_array *array;
    const void *host;
    size_t stride;
    bool terms_along_rows; /* true for a plain A, and for a transposed B */
} fm_operand;

/* C = A B on the device, or C = alpha A B + beta C on the host. No size is zero. */
typedef struct fm_gemm {
    size_t rows, columns, terms;
    fm_operand a, b;
    fm_array *c_array;
    void *c_host;
    size_t c_stride;
    double alpha, beta;
    bool extended;   /* the host has doubles, not floats */
    bool transposed; /* the caller knows these rows as columns */
} fm_gemm;

static inline double fm_gemm_flops(const fm_gemm *gemm)
{
    return 2.0 * (double)gemm->rows * (double)gemm->columns * (double)gemm->terms;
}

fm_status fm_gemm_run(fm_device *device, const fm_gemm *gemm, int variant);

#endif
