/* A PNG's samples as they are stored, with no correction for gamma or alpha. */
#ifndef FM_IO_PICTURES_PNG_SAMPLES_H
#define FM_IO_PICTURES_PNG_SAMPLES_H

#include "core/error.h"

/* A palette, or fewer than 8 bits, comes as 8-bit colour or grey. 16 bits are big-endian. */
typedef struct fm_png_samples {
    size_t width, height, channels, sample_bytes;
    uint8_t *bytes; /* the caller frees them, also after a failure */
} fm_png_samples;

fm_status fm_png_samples_load(const char *path, fm_png_samples *image, fm_error *error);
fm_status fm_png_samples_save(const char *path, const fm_png_samples *image, fm_error *error);

void fm_png_get_channel(const fm_png_samples *image, size_t channel, float *values);
void fm_png_set_channel(fm_png_samples *image, size_t channel, const float *values);

#endif
