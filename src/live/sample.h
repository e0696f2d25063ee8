/* Turning a job's textures into the numbers that a window shows; see glsl/live/sample.glsl. */
#ifndef FM_LIVE_SAMPLE_H
#define FM_LIVE_SAMPLE_H

#include "core/pass.h"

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

/* `source` holds the part `cells` of that grid, from its first texel on. */
fm_status fm_sample(fm_device *device, const fm_samples *samples, const fm_texture *source,
                    fm_rect cells, fm_quantity quantity);

/* Both, for a grid that is one whole texture. */
fm_status fm_sample_whole(fm_device *device, fm_samples *samples, const fm_texture *source,
                          fm_quantity quantity);

#endif
