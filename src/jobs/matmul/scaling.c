#include "jobs/matmul/scaling.h"

#include <math.h>

/* A line's largest term becomes about 2^TOP, so that a sum of 2^31 products stays finite. */
enum {
    TOP = 45
};

/* Below this, a number's low part would pass under float32's least. */
static const double least_whole = 0x1p-78;

void fm_find_scales(const fm_operand *operand, size_t lines, size_t terms, fm_line_scale *scales)
{
    enum {
        TOGETHER = 8
    }; /* lines, which share the cache's own if the terms run down the columns */
    for (size_t first = 0; first < lines; first += TOGETHER) {
        size_t count = FM_MIN(TOGETHER, lines - first);
        double largest[TOGETHER] = { 0 };
        fm_line_scale *scale = scales + first;
        for (size_t i = 0; i < count; i++)
            scale[i] = (fm_line_scale){ .smallest = HUGE_VAL };
        for (size_t term = 0; term < terms; term++) {
            for (size_t i = 0; i < count; i++) {
                double size = fabs(fm_term_of(operand, first + i, term));
                scale[i].has_infinity |= isinf(size) != 0;
                scale[i].has_nan |= isnan(size) != 0;
                if (size > 0 && isfinite(size)) {
                    largest[i] = FM_MAX(largest[i], size);
                    scale[i].smallest = FM_MIN(scale[i].smallest, size);
                }
            }
        }
        for (size_t i = 0; i < count; i++) {
            int exponent = scale[i].exponent = largest[i] > 0 ? TOP - ilogb(largest[i]) : 0;
            scale[i].factors[0] = ldexp(1, exponent / 2);
            scale[i].factors[1] = ldexp(1, exponent - exponent / 2);
            scale[i].smallest = ldexp(scale[i].smallest, exponent);
        }
    }
}

fm_pair fm_scaled(double number, const fm_line_scale *scale)
{
    return fm_pair_of(isfinite(number) ? number * scale->factors[0] * scale->factors[1] : 0);
}

/* With an infinite term the sum is infinite or NaN, and only such terms decide which. */
static double sum_of_infinities(const fm_gemm *gemm, size_t row, size_t column)
{
    double sum = 0;
    for (size_t term = 0; term < gemm->terms && !isnan(sum); term++) {
        double a = fm_term_of(&gemm->a, row, term), b = fm_term_of(&gemm->b, column, term);
        sum += isinf(a) || isinf(b) ? a * b : 0;
    }
    return sum;
}

fm_status fm_unscale(const fm_gemm *gemm, const fm_line_scale *scales, size_t row, size_t column,
                     double *sum)
{
    const fm_line_scale *a = &scales[row], *b = &scales[gemm->rows + column];
    if (a->has_nan || b->has_nan || a->has_infinity || b->has_infinity) {
        *sum = a->has_nan || b->has_nan ? nan("") : sum_of_infinities(gemm, row, column);
        return FM_OK;
    }
    /* A term that underflows loses under 2^-126 of each factor, times the other's 2^(TOP + 1). */
    bool may_underflow = isfinite(a->smallest) && isfinite(b->smallest) &&
                         (a->smallest < least_whole || b->smallest < least_whole ||
                          a->smallest * b->smallest < least_whole);
    if (may_underflow && fabs(*sum) < ldexp((double)gemm->terms, TOP + 3 - 126 + 44))
        return FM_FAIL(
            FM_E_RANGE,
            "element [%zu, %zu] of the product underflows: it is over 1e30 times smaller "
            "than its row's and column's largest numbers would give, and extended "
            "precision has only float32's range. Rescale, or set the tiny numbers to 0",
            gemm->transposed ? column : row, gemm->transposed ? row : column);
    *sum = ldexp(*sum, -a->exponent - b->exponent);
    return FM_OK;
}
