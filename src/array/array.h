/* An array lies in the grid that its layout describes, with one cell to a texel, or 2 x 2. */
#ifndef FM_ARRAY_ARRAY_H
#define FM_ARRAY_ARRAY_H

#include <fragmill/array.h>

#include "array/unstable.h"
#include "base/layout.h"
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
    fm_grid grid;        /* only a kernel may use it before fm_array_flatten */
};

/* A texel of some texture. */
typedef struct fm_place {
    const fm_texture *texture;
    int x, y;
} fm_place;

bool fm_same_shape(const fm_array *one, const fm_array *other);

/* The public calls' work, for use between fm_device_enter and fm_device_leave. */
fm_status fm_array_create(fm_device *device, fm_array **array, const fm_array_desc *desc);
/* Its contents are undefined. */
fm_status fm_array_allocate(fm_device *device, fm_array **array, const fm_array_desc *desc,
                            int lanes);
fm_status fm_array_download(const fm_array *array, void *values);
fm_status fm_array_clear(fm_array *array);
fm_status fm_array_find_largest(const fm_array *array, float *largest);
void fm_array_free(fm_array **array);

/* Refuses numbers whose sum a chip with a short exponent would saturate without a word. */
fm_status fm_array_check_sum_range(const fm_array *array);

/* lanes.c. A kernel that runs long has its arrays packed, and they stay so until something else
 * needs them. That changes no element, so the array counts as constant. */
fm_status fm_array_set_lanes(const fm_array *array, int lanes, bool keeps_contents);
static inline fm_status fm_array_flatten(const fm_array *array)
{
    return fm_array_set_lanes(array, 1, true);
}
static inline int fm_array_lanes(const fm_array *array)
{
    return array->grid.desc.block * array->grid.desc.block;
}
fm_grid_desc fm_array_grid_desc(const fm_array *array, int lanes);
fm_status fm_array_download_lanes(const fm_array *array, uint32_t *values);
fm_status fm_lanes_compile(fm_device *device, fm_type type, bool packs, fm_program **program);

/* Of the same shape, type and packing, with undefined contents. */
fm_status fm_array_create_like(const fm_array *model, fm_array **array);

/* Before shaders fill it, with this many elements a fragment. Nothing is then known of its numbers.
 */
fm_status fm_array_prepare_target(fm_array *array, int lanes);

/* For a simulation that is about to fill it. `array` may be NULL. */
fm_status fm_array_expect(fm_device *device, fm_array *array, const char *what, int ndim,
                          const size_t *shape);

#endif
