/* Float textures: allocation within the device's memory, and transfers. */
#ifndef FM_CORE_TEXTURE_H
#define FM_CORE_TEXTURE_H

#include <fragmill/device.h>
#include <stdint.h>

enum {
    FM_MAX_TARGETS = 8
};

typedef struct fm_rect {
    int x, y, width, height;
} fm_rect;

typedef struct fm_texture {
    unsigned id; /* 0 if there is none */
    int width, height;
    int channels;        /* 1 or 4 floats to a texel, as the host sees it */
    int stored_channels; /* 4 for both, on a device with no one-channel format */
} fm_texture;

/* Freed textures wait here, since a job tends to ask for the same sizes again. */
typedef struct fm_texture_store {
    fm_texture spares[32]; /* oldest first */
    int spare_count;
    uint64_t spare_bytes, used_bytes, peak_bytes;
} fm_texture_store;

static inline fm_rect fm_whole(const fm_texture *texture)
{
    return (fm_rect){ 0, 0, texture->width, texture->height };
}

/* The contents start undefined. */
fm_status fm_texture_new(fm_device *device, fm_texture *texture, int width, int height,
                         int channels);
void fm_texture_free(fm_device *device, fm_texture *texture);

/* `stride` is the host's distance between rows, in texels. A read first waits for the draws before
 * it, and fails unless they all ran. */
fm_status fm_texture_write(fm_device *device, const fm_texture *texture, fm_rect area,
                           const float *values, size_t stride);
fm_status fm_texture_read(fm_device *device, const fm_texture *texture, fm_rect area, float *values,
                          size_t stride);
fm_status fm_texture_clear(fm_device *device, const fm_texture *texture);

/* Makes textures of one size the framebuffer, to draw into or to read the first from. */
fm_status fm_bind_targets(fm_device *device, const fm_texture *targets, int count);

#endif
