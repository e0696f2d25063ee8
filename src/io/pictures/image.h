/* PNG files, as 8-bit pixels with the top row first. */
#ifndef FM_IO_PICTURES_IMAGE_H
#define FM_IO_PICTURES_IMAGE_H

#include "core/error.h"

enum {
    FM_MOST_PIXELS = 1 << 26
};

typedef struct fm_image {
    int width, height;
    int channels; /* 3 for RGB, 4 with alpha */
    uint8_t *pixels;
} fm_image;

/* Any kind of PNG becomes RGBA. The caller frees the pixels, also after a failure. */
fm_status fm_image_load(const char *path, fm_image *image, fm_error *error);

fm_status fm_image_save(const char *path, const fm_image *image, fm_error *error);

#endif
