/* An array has one element to a texel, in the grid that its layout describes. */
#ifndef FM_ARRAY_ARRAY_H
#define FM_ARRAY_ARRAY_H

#include <fragmill/array.h>

#include "array/layout.h"
#include "array/unstable.h"
#include "device/grid.h"

struct fm_array {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_type type;
    int ndim;
    size_t shape[3];
    fm_layout layout;
    float largest;       /* a bound on its elements, kept only where the device's range is narrow */
    bool has_subnormals; /* from the host; noted only where the device would take them for 0 */
    fm_grid grid;
};

/* A texel of some texture. */
typedef struct fm_place {
    const fm_texture *texture;
    int x, y;
} fm_place;

/* As NumPy prints it: (3, 4). */
typedef struct fm_shape_text {
    char text[72];
} fm_shape_text;
fm_shape_text fm_format_shape(int ndim, const size_t *shape);

bool fm_same_shape(const fm_array *one, const fm_array *other);

/* The public calls' work, for use between fm_device_enter and fm_device_leave. */
fm_status fm_array_create(fm_device *device, fm_array **array, const fm_array_desc *desc);
fm_status fm_array_download(const fm_array *array, void *values);
fm_status fm_array_clear(fm_array *array);
fm_status fm_array_find_largest(const fm_array *array, float *largest);
void fm_array_free(fm_array **array);

/* Refuses numbers whose sum a chip with a short exponent would saturate without a word. */
fm_status fm_array_check_sum_range(const fm_array *array);

/* Of the same shape and type, with undefined contents. */
fm_status fm_array_create_like(const fm_array *model, fm_array **array);

/* After a shader has filled it, nothing is known of its numbers. */
void fm_array_mark_computed(fm_array *array);

/* For a simulation that is about to fill it. `array` may be NULL. */
fm_status fm_array_expect(fm_device *device, fm_array *array, const char *what, int ndim,
                          const size_t *shape);

#endif
