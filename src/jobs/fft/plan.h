/* Fourier transforms of complex numbers, which fill the first two channels of a grid in C order.
 *
 * A tile holds a product of the first stages' radices. So each term of any stage comes from one
 * tile, and shaders count only within tiles. */
#ifndef FM_JOBS_FFT_PLAN_H
#define FM_JOBS_FFT_PLAN_H

#include "device/grid.h"
#include "device/tuner.h"
#include "jobs/fft/unstable.h"

/* Lengths are in elements of the array, but for `joined`. */
typedef struct fm_fft_stage {
    int radix;
    size_t step, axis; /* a step along its axis, and the whole of that */
    size_t joined;     /* the length of the transforms that it makes */
    fm_texture roots;
} fm_fft_stage;

typedef struct fm_fft_plan {
    size_t in_a_tile;
    int stage_count;
    fm_fft_stage stages[64];
    fm_grid numbers, spare;
} fm_fft_plan;

/* The least length from `length` on that can be transformed. */
size_t fm_fft_next_length(size_t length);

fm_status fm_fft_compile(fm_device *device, int radix, bool across_tiles, fm_program **program);

/* The fastest axis is first, with 1 for those that it lacks. There are `batch` such transforms, one
 * after another. Call `free` even if `start` fails. */
fm_status fm_fft_start(fm_device *device, fm_fft_plan *plan, const size_t lengths[3], size_t batch);
void fm_fft_free(fm_device *device, fm_fft_plan *plan);

/* Transforms `numbers`. Neither direction divides by the count. */
fm_status fm_fft_run(fm_device *device, fm_fft_plan *plan, bool inverse);

#endif
