/* Textures: allocation within the device's memory, and transfers. */
#ifndef FM_CORE_TEXTURE_H
#define FM_CORE_TEXTURE_H

#include <fragmill/device.h>
#include <stdint.h>

enum {
    FM_MAX_TARGETS = 8,
    FM_MAX_UNITS = 32
};

typedef struct fm_rect {
    int x, y, width, height;
} fm_rect;

/* How a channel is stored. The host sees a word as 32 bits, and the others as floats, which for
 * bytes run from 0 to 1. With no float textures, FM_SINGLE becomes FM_PACKED, which has a texel of
 * bytes for each number, and its channels in panes side by side. */
typedef enum fm_storage {
    FM_SINGLE,
    FM_HALF,
    FM_BYTE,
    FM_WORD,
    FM_PACKED
} fm_storage;

typedef struct fm_texture {
    unsigned id; /* 0 if there is none */
    int width, height;
    int channels;        /* 1 or 4 floats to a texel, as the host sees it */
    int stored_channels; /* 4 for both, on a device with no one-channel format */
    fm_storage storage;
    int layers; /* 0 for a plain texture */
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

static inline void fm_texture_swap(fm_texture *one, fm_texture *other)
{
    fm_texture held = *one;
    *one = *other;
    *other = held;
}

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
 * It is a sampler2DArray from GLSL 1.30 on, and a sampler3D before. */
fm_status fm_texture_new_layered(fm_device *device, fm_texture *texture, int width, int height,
                                 int layers);
unsigned fm_texture_kind(const fm_device *device, const fm_texture *texture);

void fm_texture_free(fm_device *device, fm_texture *texture);

/* Deletes the freed textures that wait to be used again. */
void fm_texture_store_trim(fm_device *device);

/* `stride` is the host's distance between rows, in texels. A read first waits for the draws before
 * it, and fails unless they all ran. */
fm_status fm_texture_write(fm_device *device, const fm_texture *texture, fm_rect area,
                           const void *values, size_t stride);
fm_status fm_texture_read(fm_device *device, const fm_texture *texture, fm_rect area, void *values,
                          size_t stride);
fm_status fm_texture_clear(fm_device *device, const fm_texture *texture);

/* Makes textures of one size the framebuffer, to draw into or to read the first from. */
fm_status fm_bind_targets(fm_device *device, const fm_texture *targets, int count);

#endif
