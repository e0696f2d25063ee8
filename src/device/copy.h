/* Copies between grids of different shapes, which never pass through the host; see
 * glsl/grid/copy.glsl. */
#ifndef FM_DEVICE_COPY_H
#define FM_DEVICE_COPY_H

#include "device/grid.h"

typedef enum fm_copy_form {
    FM_COPY_TEXELS,
    FM_COPY_CHANNELS,
    FM_COPY_MASKED,
    FM_COPY_PAIRS
} fm_copy_form;

typedef struct fm_copy {
    fm_copy_form form;
    const fm_grid *source, *target;
    int plane;             /* of the source */
    const fm_grid *second; /* for pairs, laid out as the source; NULL for zeros */
    size_t first_cell;     /* of the target */
    /* For channels: each is multiplied by `scale`, and gets its offset. */
    int first_channel, channel_count;
    double scale, offsets[4];
} fm_copy;

fm_status fm_copy_compile(fm_device *device, fm_copy_form form, fm_program **program);
fm_status fm_grid_copy(fm_device *device, const fm_copy *copy);
/* One tile's share, which the caller has drawn into `tile.planes`. */
fm_status fm_tile_copy(fm_device *device, const fm_copy *copy, fm_tile tile,
                       const fm_texture *second);

#endif
