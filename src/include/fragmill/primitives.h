/* The parallel primitives, for arrays of any length. They take an array's elements in C order. */
#ifndef FRAGMILL_PRIMITIVES_H
#define FRAGMILL_PRIMITIVES_H

#include <fragmill/array.h>
#include <stdint.h>

typedef enum fm_reduction {
    FM_REDUCE_SUM,
    FM_REDUCE_MIN,
    FM_REDUCE_MAX,
    /* These are for tensors alone. */
    FM_REDUCE_PRODUCT,
    FM_REDUCE_MEAN,
    FM_REDUCE_ARGMIN,
    FM_REDUCE_ARGMAX,
    FM_REDUCE_ANY,
    FM_REDUCE_ALL
} fm_reduction;

typedef struct fm_reduced {
    double value;
    int64_t integer; /* for the integer types, the value in full */
    size_t index;    /* of the first least or greatest element, or the first NaN */
} fm_reduced;

FM_API fm_status fm_reduce(const fm_array *array, fm_reduction reduction, fm_reduced *result);

/* In the rest, the second array has the first's shape and type, and is not the same array. */

/* Inclusive prefix sums. An integer that overflows gives FM_E_RANGE. */
FM_API fm_status fm_scan(const fm_array *array, fm_array *sums);

/* Of an array with one axis, in ascending order with NaN last. */
FM_API fm_status fm_sort(const fm_array *array, fm_array *sorted);

/* A Gaussian blur of float32 (height, width) or (height, width, channels), clamped at the edges. */
FM_API fm_status fm_blur(const fm_array *image, fm_array *blurred, double sigma);

#endif
