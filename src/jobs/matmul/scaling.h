/* Doubles have a far wider range than pairs of floats. So each line of an extended product, a row
 * of A or a column of B, is scaled by a power of two on its way to the device. */
#ifndef FM_JOBS_MATMUL_SCALING_H
#define FM_JOBS_MATMUL_SCALING_H

#include "device/extended.h"
#include "jobs/matmul/blocks.h"

typedef struct fm_line_scale {
    int exponent;
    double factors[2]; /* whose product is 2^exponent, which one double might not hold */
    double smallest;   /* of its terms other than 0, once scaled */
    bool has_infinity, has_nan;
} fm_line_scale;

static inline double fm_term_of(const fm_operand *operand, size_t line, size_t term)
{
    const double *values = operand->host;
    return operand->terms_along_rows ? values[line * operand->stride + term]
                                     : values[term * operand->stride + line];
}

void fm_find_scales(const fm_operand *operand, size_t lines, size_t terms, fm_line_scale *scales);

/* Infinity and NaN go as 0, and fm_unscale accounts for them. */
fm_pair fm_scaled(double number, const fm_line_scale *scale);

/* The element of A B, from the device's sum. FM_E_RANGE if underflow may have spoilt it. */
fm_status fm_unscale(const fm_gemm *gemm, const fm_line_scale *scales, size_t row, size_t column,
                     double *sum);

#endif
