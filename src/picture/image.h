/* Pixels in memory, with the top row first. */
#ifndef FM_PICTURE_IMAGE_H
#define FM_PICTURE_IMAGE_H

#include "base/error.h"

typedef struct fm_image {
    int width, height;
    int channels; /* grey, grey and alpha, RGB or RGBA */
    uint8_t *pixels;
    bool is_deep; /* a sample is two bytes, the high one first */
} fm_image;

/* Samples count channel by channel, and then pixel by pixel. */
static inline int fm_get_sample(const fm_image *image, size_t index)
{
    const uint8_t *bytes = image->pixels + (index << image->is_deep);
    return image->is_deep ? 256 * bytes[0] + bytes[1] : bytes[0];
}

static inline void fm_set_sample(const fm_image *image, size_t index, int value)
{
    uint8_t *bytes = image->pixels + (index << image->is_deep);
    bytes[0] = (uint8_t)(value >> 8);
    bytes[image->is_deep] = (uint8_t)value;
}

static inline int fm_full_sample(const fm_image *image)
{
    return image->is_deep ? 65535 : 255;
}

#endif
