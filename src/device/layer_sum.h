/* Sums, as a tree, over a texture that is a stack of layers of one size. */
#ifndef FM_DEVICE_LAYER_SUM_H
#define FM_DEVICE_LAYER_SUM_H

#include "device/pass.h"

/* In extended precision a texture is two: the high parts, and the low. */
static inline int fm_planes(bool extended)
{
    return extended ? 2 : 1;
}

fm_status fm_planes_new(fm_device *device, fm_texture *planes, bool extended, int width,
                        int height);
void fm_planes_free(fm_device *device, fm_texture *planes, bool extended);

fm_status fm_layer_sum_compile(fm_device *device, bool extended, fm_program **program);

/* Each layer has the size of `area`. Without float textures, only three channels are summed. */
fm_status fm_sum_layers(fm_device *device, bool extended, const fm_texture *source, int layers,
                        const fm_texture *target, fm_rect area);

#endif
