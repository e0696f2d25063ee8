/* Textures within the device's memory, and transfers that are checked. */
#ifndef FM_DEVICE_TEXTURE_H
#define FM_DEVICE_TEXTURE_H

#include <fragmill/device.h>

#include "gl/texture.h"

/* Freed textures wait here, since a job tends to ask for the same sizes again. */
typedef struct fm_texture_store {
    fm_texture spares[32]; /* oldest first */
    int spare_count;
    uint64_t spare_bytes, used_bytes, peak_bytes;
} fm_texture_store;

/* The bytes of the device's memory that no texture in use takes. */
double fm_texture_room(const fm_device *device);

/* The longest side that a texture of four floats to a texel may have. */
int fm_widest_of_four(const fm_device *device);

/* The contents start undefined. */
fm_status fm_texture_new(fm_device *device, fm_texture *texture, int width, int height,
                         int channels);
fm_status fm_texture_new_as(fm_device *device, fm_texture *texture, int width, int height,
                            int channels, fm_storage storage);

/* A stack of RGBA layers that only passes may use: as one input, or as one target for each layer.
 * It is a sampler2DArray in the modern dialects, and a sampler3D before. */
fm_status fm_texture_new_layered(fm_device *device, fm_texture *texture, int width, int height,
                                 int layers, fm_storage storage);

void fm_texture_free(fm_device *device, fm_texture *texture);

/* Deletes the freed textures that wait to be used again. */
void fm_texture_store_trim(fm_device *device);

/* `stride` is the host's distance between rows, in texels. A read first waits for the draws before
 * it, and fails unless they all ran. */
fm_status fm_texture_write(fm_device *device, const fm_texture *texture, fm_rect area,
                           const void *values, size_t stride);
fm_status fm_texture_read(fm_device *device, const fm_texture *texture, fm_rect area, void *values,
                          size_t stride);
/* All of a texture of four bytes to a texel, as those bytes. */
fm_status fm_texture_read_pixels(fm_device *device, const fm_texture *texture, uint8_t *pixels);
fm_status fm_texture_clear(fm_device *device, const fm_texture *texture);

#endif
