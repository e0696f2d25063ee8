/* An array is a plane of rows and columns, one element to a texel, cut into square tiles. The last
 * axis gives the columns; a 1-D array wraps at the tile's width. */
#ifndef FM_CORE_ARRAY_H
#define FM_CORE_ARRAY_H

#include <fragmill/array.h>

#include "core/device.h"

struct fm_array {
    fm_device *device; /* NULL once that is closed */
    fm_array *next, **link;
    int ndim;
    size_t shape[3];
    size_t count, rows, columns;
    size_t tile_count, tiles_across;
    float largest; /* a bound on its elements, kept only where the device's range is narrow */
    fm_texture tiles[];
};

/* A power of two, so a smaller aligned block never straddles two tiles. */
int fm_tile_side(const fm_device *device);

/* A texel of some texture. */
typedef struct fm_place {
    const fm_texture *texture;
    int x, y;
} fm_place;

fm_place fm_array_locate(const fm_array *array, size_t row, size_t column);

/* The public calls' work, for use between fm_device_enter and fm_device_leave. */
fm_status fm_array_create(fm_device *device, fm_array **array, const fm_array_desc *desc);
fm_status fm_array_clear(fm_array *array);
fm_status fm_array_find_largest(const fm_array *array, float *largest);
void fm_array_free(fm_array **array);

void fm_arrays_orphan(fm_device *device);

#endif
