/* Arrays that live on a device. */
#ifndef FRAGMILL_ARRAY_H
#define FRAGMILL_ARRAY_H

#include <fragmill/device.h>

typedef struct fm_array fm_array;

/* In an array, the integer types need profile gl3. The last two are for tensors alone. */
typedef enum fm_type {
    FM_FLOAT32,
    FM_INT32,
    FM_UINT32,
    FM_BOOL,
    FM_COMPLEX64
} fm_type;

typedef struct fm_array_desc {
    size_t size;     /* sizeof (fm_array_desc) */
    int ndim;        /* 1 to 3 */
    size_t shape[3]; /* in NumPy's order: the last axis is the fastest */
    fm_span data;    /* the elements in C order; without it, zeros */
    fm_type type;
    /* For an output that is about to be overwritten. An int would lie in what was padding. */
    size_t skips_zeros;
} fm_array_desc;

#define FM_ARRAY(...) (&(const fm_array_desc){ .size = sizeof(fm_array_desc), __VA_ARGS__ })

FM_API fm_status fm_array_new(fm_device *device, fm_array **array, const fm_array_desc *desc);

/* Sets *array to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_array_destroy(fm_array **array);

/* The span must hold exactly the array's elements. */
FM_API fm_status fm_array_write(fm_array *array, fm_span data);
FM_API fm_status fm_array_read(const fm_array *array, fm_span data);

/* The shape has fm_array_ndim lengths, and lasts as long as the array. */
FM_API int fm_array_ndim(const fm_array *array);
FM_API const size_t *fm_array_shape(const fm_array *array);
FM_API size_t fm_array_count(const fm_array *array);
FM_API fm_type fm_array_type(const fm_array *array);

#endif
