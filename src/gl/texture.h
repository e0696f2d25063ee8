/* Textures: their formats, and transfers to and from the host. */
#ifndef FM_GL_TEXTURE_H
#define FM_GL_TEXTURE_H

#include "gl/gl.h"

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

uint64_t fm_texture_bytes(const fm_texture *texture);
int fm_stored_width(const fm_texture *texture);

/* Gives a texture that is described in full its `id`. */
fm_status fm_gl_new_texture(fm_gl *gl, fm_texture *texture);
void fm_gl_delete_texture(fm_texture *texture);
void fm_gl_bind_input(const fm_gl *gl, int unit, const fm_texture *texture);
/* Makes textures of one size the framebuffer, to draw into or to read the first from. */
fm_status fm_gl_bind_targets(fm_gl *gl, const fm_texture *targets, int count);

/* `stride` is the host's distance between rows, in texels. */
fm_status fm_gl_write(fm_gl *gl, const fm_texture *texture, fm_rect area, const void *values,
                      size_t stride);
fm_status fm_gl_read(fm_gl *gl, const fm_texture *texture, fm_rect area, void *values,
                     size_t stride);
fm_status fm_gl_clear(fm_gl *gl, const fm_texture *texture);

#endif
