/* Whole-array operations, with NumPy's meaning. docs/tensors.md is the manual.
 *
 * A call's first argument receives its result. It must point to NULL or to a tensor, which is
 * destroyed on success, and may be an operand: fm_tensor_apply(&y, FM_EXP, y, NULL, NULL). */
#ifndef FRAGMILL_TENSOR_H
#define FRAGMILL_TENSOR_H

#include <fragmill/primitives.h>

typedef struct fm_tensor fm_tensor;

enum {
    FM_MAX_AXES = 8,
    FM_ALL_AXES = -1 /* where a call takes a bit for each axis, with 1 for the first */
};

/* The elements are in C order. A bool is a byte, and a complex number two floats. */
FM_API fm_status fm_tensor_new(fm_tensor **result, fm_device *device, fm_type type, int ndim,
                               const size_t *shape, fm_span data);
FM_API fm_status fm_tensor_full(fm_tensor **result, fm_device *device, fm_type type, int ndim,
                                const size_t *shape, double value);
FM_API fm_status fm_tensor_range(fm_tensor **result, fm_device *device, fm_type type, size_t count,
                                 double first, double step);

/* Sets *tensor to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_tensor_destroy(fm_tensor **tensor);

FM_API int fm_tensor_ndim(const fm_tensor *tensor);
FM_API const size_t *fm_tensor_shape(const fm_tensor *tensor);
FM_API fm_type fm_tensor_type(const fm_tensor *tensor);

/* Both carry out what is pending, and report any error that the device found in it. */
FM_API fm_status fm_tensor_read(const fm_tensor *tensor, fm_span data);
FM_API fm_status fm_tensor_compute(const fm_tensor *tensor);

/* For kernels and jobs. The lent array has the tensor's present elements, is only to be read, and
 * lasts until the tensor lends again or is destroyed. Bools are float32, as ints are below gl3. */
FM_API fm_status fm_tensor_lend(fm_tensor *tensor, const fm_array **array);
/* Takes the array over, and sets *array to NULL. */
FM_API fm_status fm_tensor_adopt(fm_tensor **result, fm_array **array);

/* ---- Views, which share the tensor's elements ---- */

typedef struct fm_slice {
    size_t first, count;
    int64_t step;
} fm_slice;

/* There is a slice for each axis. */
FM_API fm_status fm_tensor_slice(fm_tensor **result, const fm_tensor *tensor,
                                 const fm_slice *slices);
/* The result's axis i is the tensor's axes[i]. */
FM_API fm_status fm_tensor_transpose(fm_tensor **result, const fm_tensor *tensor, const int *axes);
/* A copy, where NumPy's is. */
FM_API fm_status fm_tensor_reshape(fm_tensor **result, const fm_tensor *tensor, int ndim,
                                   const size_t *shape);
FM_API fm_status fm_tensor_broadcast(fm_tensor **result, const fm_tensor *tensor, int ndim,
                                     const size_t *shape);
/* Of complex numbers: 0 for the real part, and 1 for the imaginary. */
FM_API fm_status fm_tensor_part(fm_tensor **result, const fm_tensor *tensor, int part);
FM_API int fm_tensor_shares(const fm_tensor *one, const fm_tensor *other);
FM_API int fm_tensor_is_contiguous(const fm_tensor *tensor);

/* The source is cast and broadcast. The two may overlap. */
FM_API fm_status fm_tensor_assign(fm_tensor *target, const fm_tensor *source);

/* ---- Element by element ---- */

/* clang-format off */
typedef enum fm_operation {
    /* Of one operand. */
    FM_NEGATIVE, FM_POSITIVE, FM_ABS, FM_SIGN, FM_SQUARE, FM_RECIPROCAL, FM_CONJ,
    FM_FLOOR, FM_CEIL, FM_TRUNC, FM_ROUND,
    FM_SQRT, FM_EXP, FM_EXP2, FM_EXPM1, FM_LOG, FM_LOG2, FM_LOG10, FM_LOG1P, FM_ERF,
    FM_SIN, FM_COS, FM_TAN, FM_ASIN, FM_ACOS, FM_ATAN,
    FM_SINH, FM_COSH, FM_TANH, FM_ASINH, FM_ACOSH, FM_ATANH,
    FM_ISNAN, FM_ISINF, FM_ISFINITE, FM_SIGNBIT, FM_LOGICAL_NOT, FM_BITWISE_INVERT,
    /* Of two. */
    FM_ADD, FM_SUBTRACT, FM_MULTIPLY, FM_DIVIDE, FM_FLOOR_DIVIDE, FM_REMAINDER, FM_POW,
    FM_MINIMUM, FM_MAXIMUM, FM_ATAN2, FM_HYPOT, FM_LOGADDEXP, FM_COPYSIGN,
    FM_EQUAL, FM_NOT_EQUAL, FM_LESS, FM_LESS_EQUAL, FM_GREATER, FM_GREATER_EQUAL,
    FM_LOGICAL_AND, FM_LOGICAL_OR, FM_LOGICAL_XOR,
    FM_BITWISE_AND, FM_BITWISE_OR, FM_BITWISE_XOR, FM_BITWISE_LEFT_SHIFT, FM_BITWISE_RIGHT_SHIFT,
    FM_COMPLEX, /* from its two parts */
    /* Of three. */
    FM_WHERE
} fm_operation;
/* clang-format on */

/* The operands are broadcast and promoted. Those that it does not take are NULL. */
FM_API fm_status fm_tensor_apply(fm_tensor **result, fm_operation operation, const fm_tensor *a,
                                 const fm_tensor *b, const fm_tensor *c);
/* Always a copy. */
FM_API fm_status fm_tensor_cast(fm_tensor **result, const fm_tensor *tensor, fm_type type);
FM_API fm_type fm_promote(fm_type a, fm_type b);

/* ---- Along axes ---- */

/* The axes stay, with a length of 1. An index counts the elements of those axes in C order. */
FM_API fm_status fm_tensor_reduce(fm_tensor **result, const fm_tensor *tensor,
                                  fm_reduction reduction, int axes);
/* Divides by the count less `correction`, which is NumPy's ddof. */
FM_API fm_status fm_tensor_variance(fm_tensor **result, const fm_tensor *tensor, int axes,
                                    double correction);
/* Inclusive prefix sums, products, minima or maxima. */
FM_API fm_status fm_tensor_scan(fm_tensor **result, const fm_tensor *tensor, fm_reduction reduction,
                                int axis);
/* Stable, and with NaN as the greatest. */
FM_API fm_status fm_tensor_sort(fm_tensor **result, const fm_tensor *tensor, int axis,
                                int descending);
FM_API fm_status fm_tensor_argsort(fm_tensor **result, const fm_tensor *tensor, int axis,
                                   int descending);
/* How many elements of the sorted vector are below each value; or with `or_equal`, not above it. */
FM_API fm_status fm_tensor_search(fm_tensor **result, const fm_tensor *sorted,
                                  const fm_tensor *values, int or_equal);

/* ---- Gathering and scattering ---- */

FM_API fm_status fm_tensor_concatenate(fm_tensor **result, const fm_tensor *const *tensors,
                                       int count, int axis);
FM_API fm_status fm_tensor_roll(fm_tensor **result, const fm_tensor *tensor, int axis,
                                int64_t shift);
/* The flat indices of the elements that are not zero. */
FM_API fm_status fm_tensor_nonzero(fm_tensor **result, const fm_tensor *tensor);

/* tensor[:, ..., indices[0], ..., indices[count - 1]], of which the first is for `axis`. */
FM_API fm_status fm_tensor_take(fm_tensor **result, const fm_tensor *tensor, int axis,
                                const fm_tensor *const *indices, int count);
/* Sets those same elements, with the last value winning; or else adds every value to them. */
FM_API fm_status fm_tensor_put(fm_tensor *tensor, int axis, const fm_tensor *const *indices,
                               int count, const fm_tensor *values, int adds);

/* `weights` may be NULL. The result is at least `least_length` long. */
FM_API fm_status fm_tensor_bincount(fm_tensor **result, const fm_tensor *indices,
                                    const fm_tensor *weights, size_t least_length);
/* The last bin includes its right edge. */
FM_API fm_status fm_tensor_histogram(fm_tensor **result, const fm_tensor *values,
                                     const fm_tensor *weights, const fm_tensor *edges);
/* Of equal bins. `range` is two numbers, or NULL for the least and the greatest value. */
FM_API fm_status fm_tensor_bin_edges(fm_tensor **result, const fm_tensor *values, size_t bins,
                                     const double *range);

/* ---- Random numbers ---- */

/* Start with the seed alone. Each call is the next step of a kernel's fm_random. */
typedef struct fm_generator {
    uint64_t seed;
    int64_t calls;
} fm_generator;

/* From 0 up to 1; with mean 0 and deviation 1; from `low` up to `high`, which is left out. */
FM_API fm_status fm_tensor_uniform(fm_tensor **result, fm_device *device, fm_generator *generator,
                                   int ndim, const size_t *shape);
FM_API fm_status fm_tensor_normal(fm_tensor **result, fm_device *device, fm_generator *generator,
                                  int ndim, const size_t *shape);
FM_API fm_status fm_tensor_integers(fm_tensor **result, fm_device *device, fm_generator *generator,
                                    int ndim, const size_t *shape, fm_type type, int64_t low,
                                    int64_t high);

/* ---- Products and transforms ---- */

/* NumPy's a @ b, with its vectors and batches. */
FM_API fm_status fm_tensor_matmul(fm_tensor **result, const fm_tensor *a, const fm_tensor *b);

typedef enum fm_transform {
    FM_FFT,
    FM_IFFT,
    FM_RFFT,
    FM_IRFFT
} fm_transform;

/* As NumPy's function of that name, with `length` for its n. Any length will do. */
FM_API fm_status fm_tensor_fft(fm_tensor **result, const fm_tensor *tensor, fm_transform transform,
                               int axis, size_t length);

#endif
