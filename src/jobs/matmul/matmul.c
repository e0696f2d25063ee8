/* fm_sgemm, fm_dgemm and fm_matmul: checking the arguments, and the cases with nothing to multiply.
 */
#include <fragmill/matmul.h>
#include <math.h>

#include "jobs/matmul/extended.h"
#include "jobs/matmul/job.h"

/* A chip with a short exponent saturates or gives zero where float32 would not. */
static fm_status check_product_range(fm_device *device, size_t terms, float largest_a,
                                     float largest_b, float *largest_c)
{
    double limit = ldexp(1, device->caps.max_exponent);
    double term = (double)largest_a * (double)largest_b;
    double smallest = fmin(term, (double)fminf(largest_a, largest_b));
    *largest_c = (float)fmin(term * (double)terms, limit);
    if (term == 0) /* as it is wherever the chip has all of float32 */
        return FM_OK;
    if (term * (double)terms > limit || smallest < ldexp(1, device->caps.mantissa_bits) / limit)
        return FM_FAIL(FM_E_RANGE,
                       "numbers up to %g times numbers up to %g may leave the range of %s, which "
                       "is 2^-%d to 2^%d; scale the matrices",
                       (double)largest_a, (double)largest_b, device->name,
                       device->caps.max_exponent, device->caps.max_exponent);
    return FM_OK;
}

static fm_status multiply(fm_device *device, const fm_gemm *gemm)
{
    int variant;
    FM_TRY(fm_matmul_choose(device, gemm, &variant));
    fm_progress_start(device, "matmul", fm_gemm_flops(gemm));
    return (gemm->extended ? fm_extended_gemm_run : fm_gemm_run)(device, gemm, variant);
}

/* One of a BLAS call's matrices, as it lies in memory. */
typedef struct stored {
    const char *name, *stride_name;
    const void *values;
    int runs, run_length, stride; /* a run is a row, or in column-major order a column */
} stored;

static stored stored_as(const char *name, const char *stride_name, const void *values, int rows,
                        int columns, int stride, bool by_rows)
{
    return (stored){ name,  stride_name, values, by_rows ? rows : columns, by_rows ? columns : rows,
                     stride };
}

static fm_status check_stored(const char *call, stored matrix, bool needed)
{
    if (matrix.stride < matrix.run_length || matrix.stride < 0)
        return FM_FAIL(FM_E_ARGUMENT, "%s: %s is %d, and must be %d or more", call,
                       matrix.stride_name, matrix.stride, matrix.run_length);
    if (needed && !matrix.values)
        return FM_FAIL(FM_E_ARGUMENT, "%s: %s is NULL", call, matrix.name);
    return FM_OK;
}

static fm_status find_largest(fm_device *device, stored matrix, float *largest)
{
    *largest = 0;
    for (size_t run = 0; run < (size_t)matrix.runs; run++)
        FM_TRY(fm_check_range(device, (const float *)matrix.values + run * (size_t)matrix.stride,
                              (size_t)matrix.run_length, largest));
    return FM_OK;
}

static void scale(const fm_gemm *gemm)
{
    for (size_t row = 0; row < gemm->rows; row++) {
        for (size_t i = row * gemm->c_stride, end = i + gemm->columns; i < end; i++) {
            double *wide = gemm->c_host;
            float *narrow = gemm->c_host;
            if (gemm->extended)
                wide[i] = gemm->beta == 0 ? 0 : gemm->beta * wide[i];
            else
                narrow[i] = gemm->beta == 0 ? 0 : (float)gemm->beta * narrow[i];
        }
    }
}

static bool is_transpose_flag(int flag)
{
    return flag == FM_NO_TRANS || flag == FM_TRANS || flag == FM_CONJ_TRANS;
}

static fm_status blas_gemm(fm_device *device, bool extended, int layout, int trans_a, int trans_b,
                           int m, int n, int k, double alpha, const void *a, int lda, const void *b,
                           int ldb, double beta, void *c, int ldc)
{
    const char *call = extended ? "fm_dgemm" : "fm_sgemm";
    if ((layout != FM_ROW_MAJOR && layout != FM_COL_MAJOR) || !is_transpose_flag(trans_a) ||
        !is_transpose_flag(trans_b))
        return FM_FAIL(FM_E_ARGUMENT,
                       "%s: the layout is FM_ROW_MAJOR or FM_COL_MAJOR, and each transpose "
                       "FM_NO_TRANS or FM_TRANS",
                       call);
    if (m < 0 || n < 0 || k < 0)
        return FM_FAIL(FM_E_ARGUMENT, "%s: m, n and k are %d, %d and %d", call, m, n, k);

    bool row_major = layout == FM_ROW_MAJOR;
    bool a_by_rows = row_major == (trans_a == FM_NO_TRANS);
    bool b_by_rows = row_major == (trans_b == FM_NO_TRANS);
    bool has_output = m > 0 && n > 0, has_product = has_output && k > 0 && alpha != 0;
    stored stored_a = stored_as("A", "lda", a, m, k, lda, a_by_rows);
    stored stored_b = stored_as("B", "ldb", b, k, n, ldb, b_by_rows);
    stored stored_c = stored_as("C", "ldc", c, m, n, ldc, row_major);
    FM_TRY(check_stored(call, stored_a, has_product));
    FM_TRY(check_stored(call, stored_b, has_product));
    FM_TRY(check_stored(call, stored_c, has_output));

    /* Column-major C is row-major C transposed, which is the product with the operands swapped. */
    fm_operand first = { .host = a, .stride = (size_t)lda, .terms_along_rows = a_by_rows };
    fm_operand second = { .host = b, .stride = (size_t)ldb, .terms_along_rows = !b_by_rows };
    fm_gemm gemm = { .rows = (size_t)stored_c.runs,
                     .columns = (size_t)stored_c.run_length,
                     .terms = (size_t)k,
                     .a = row_major ? first : second,
                     .b = row_major ? second : first,
                     .c_host = c,
                     .c_stride = (size_t)ldc,
                     .alpha = alpha,
                     .beta = beta,
                     .extended = extended,
                     .transposed = !row_major };
    if (!has_product) {
        if (has_output && beta != 1)
            scale(&gemm);
        return FM_OK;
    }
    if (extended)
        return multiply(device, &gemm);
    float largest_a, largest_b, largest_c;
    FM_TRY(find_largest(device, stored_a, &largest_a));
    FM_TRY(find_largest(device, stored_b, &largest_b));
    FM_TRY(check_product_range(device, gemm.terms, largest_a, largest_b, &largest_c));
    return multiply(device, &gemm);
}

fm_status fm_sgemm(fm_device *device, int layout, int trans_a, int trans_b, int m, int n, int k,
                   float alpha, const float *a, int lda, const float *b, int ldb, float beta,
                   float *c, int ldc)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, blas_gemm(device, false, layout, trans_a, trans_b, m, n, k,
                                             (double)alpha, a, lda, b, ldb, (double)beta, c, ldc));
}

fm_status fm_dgemm(fm_device *device, int layout, int trans_a, int trans_b, int m, int n, int k,
                   double alpha, const double *a, int lda, const double *b, int ldb, double beta,
                   double *c, int ldc)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, blas_gemm(device, true, layout, trans_a, trans_b, m, n, k, alpha,
                                             a, lda, b, ldb, beta, c, ldc));
}

fm_status fm_multiply_arrays(fm_device *device, const fm_array *a, const fm_array *b, fm_array *c)
{
    if (!a || !b || !c || a->device != device || b->device != device || c->device != device)
        return FM_FAIL(FM_E_ARGUMENT, "fm_matmul needs three arrays of this device");
    if (a->ndim != 2 || b->ndim != 2 || c->ndim != 2 || a->type || b->type || c->type)
        return FM_FAIL(FM_E_ARGUMENT, "fm_matmul needs 2-D arrays of float32");
    if (a->shape[1] != b->shape[0] || c->shape[0] != a->shape[0] || c->shape[1] != b->shape[1])
        return FM_FAIL(
            FM_E_ARGUMENT, "fm_matmul: (%zu, %zu) times (%zu, %zu) does not give (%zu, %zu)",
            a->shape[0], a->shape[1], b->shape[0], b->shape[1], c->shape[0], c->shape[1]);
    if (c == a || c == b)
        return FM_FAIL(FM_E_FEEDBACK, "fm_matmul: c is also an input");
    if (c->layout.count == 0 || a->layout.count == 0)
        return fm_array_clear(c);
    FM_TRY(fm_array_flatten(a));
    FM_TRY(fm_array_flatten(b));

    fm_gemm gemm = { .rows = c->shape[0],
                     .columns = c->shape[1],
                     .terms = a->shape[1],
                     .a = { .array = a, .terms_along_rows = true },
                     .b = { .array = b },
                     .c_array = c };
    float largest;
    if (check_product_range(device, gemm.terms, a->largest, b->largest, &largest) != FM_OK) {
        /* The bounds loosen with each product in a chain, so look at the numbers before refusing.
         */
        float largest_a, largest_b;
        FM_TRY(fm_array_find_largest(a, &largest_a));
        FM_TRY(fm_array_find_largest(b, &largest_b));
        FM_TRY(check_product_range(device, gemm.terms, largest_a, largest_b, &largest));
    }
    FM_TRY(fm_array_prepare_target(c, 1));
    c->largest = largest;
    return multiply(device, &gemm);
}

fm_status fm_matmul(fm_device *device, const fm_array *a, const fm_array *b, fm_array *c)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, fm_multiply_arrays(device, a, b, c));
}
