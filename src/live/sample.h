/* Turning a job's textures into the numbers that a window shows; see glsl/live/sample.glsl. */
#ifndef FM_LIVE_SAMPLE_H
#define FM_LIVE_SAMPLE_H

#include "device/grid.h"

typedef enum fm_measure_kind {
    FM_OF_CHANNEL,
    FM_LOG10_OF_CHANNEL,
    FM_LENGTH_OF_VELOCITY,
    FM_CURL_OF_VELOCITY
} fm_measure_kind;

typedef struct fm_quantity {
    fm_measure_kind measure;
    int channel;
    double factor; /* before any logarithm */
} fm_quantity;

/* Texel (x, y) stands for the cell (x, y) * stride. */
typedef struct fm_samples {
    fm_texture values;
    int stride;
} fm_samples;

/* The most texels along a side that are worth showing. */
int fm_most_shown(const fm_device *device);

fm_status fm_sample_compile(fm_device *device, fm_measure_kind measure, fm_program **program);

/* For a grid of this size. It keeps a texture that suits already. */
fm_status fm_samples_fit(fm_device *device, fm_samples *samples, int width, int height);

fm_status fm_sample(fm_device *device, const fm_samples *samples, fm_tile tile, int plane,
                    fm_quantity quantity);
/* Both, for every tile. */
fm_status fm_sample_grid(fm_device *device, fm_samples *samples, const fm_grid *grid, int plane,
                         fm_quantity quantity);

#endif
