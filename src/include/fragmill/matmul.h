/* Matrix multiplication, in float32 or in extended precision. */
#ifndef FRAGMILL_MATMUL_H
#define FRAGMILL_MATMUL_H

#include <fragmill/array.h>

/* These have CBLAS's values, so CblasRowMajor and the rest serve as well. */
enum {
    FM_ROW_MAJOR = 101,
    FM_COL_MAJOR = 102,
    FM_NO_TRANS = 111,
    FM_TRANS = 112,
    FM_CONJ_TRANS = 113
};

/* C = alpha op(A) op(B) + beta C in host memory, exactly as cblas_sgemm takes it. The matrices
 * need not fit the device. After a failure other than FM_E_ARGUMENT, C may be partly written. */
FM_API fm_status fm_sgemm(fm_device *device, int layout, int trans_a, int trans_b, int m, int n,
                          int k, float alpha, const float *a, int lda, const float *b, int ldb,
                          float beta, float *c, int ldc);

/* The same on doubles, as cblas_dgemm takes them, but computed with pairs of floats: about 14
 * digits. It needs profile gl3 or gl2. FM_E_RANGE means that an element would have underflowed. */
FM_API fm_status fm_dgemm(fm_device *device, int layout, int trans_a, int trans_b, int m, int n,
                          int k, double alpha, const double *a, int lda, const double *b, int ldb,
                          double beta, double *c, int ldc);

/* c = a b, for 2-D arrays of shapes (m, k), (k, n) and (m, n). `c` is neither `a` nor `b`. */
FM_API fm_status fm_matmul(fm_device *device, const fm_array *a, const fm_array *b, fm_array *c);

#endif
