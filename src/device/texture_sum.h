/* Sums over part of a texture. */
#ifndef FM_DEVICE_TEXTURE_SUM_H
#define FM_DEVICE_TEXTURE_SUM_H

#include "device/pass.h"

fm_status fm_texture_sum_compile(fm_device *device, fm_program **program);

/* Allocates `sums`, with a texel for each 4 x 4. The caller frees it, also after a failure. */
fm_status fm_texture_shrink(fm_device *device, const fm_texture *source, fm_rect area,
                            fm_texture *sums);

/* Adds each channel's sum to `totals`. */
fm_status fm_texture_sum(fm_device *device, const fm_texture *source, fm_rect area,
                         double totals[4]);

#endif
