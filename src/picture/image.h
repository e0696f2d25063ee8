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

#endif
