/* Fourier transforms of complex numbers that fill a texture's first two channels, row by row. */
#ifndef FM_OPS_FFT_PLAN_H
#define FM_OPS_FFT_PLAN_H

#include "core/pass.h"
#include "core/tuner.h"

typedef struct fm_fft_plan {
    fm_device *device;
    int lengths[3]; /* the fastest axis first; 1 for those that it lacks */
    int width, height;
    fm_texture roots[3], spare;
} fm_fft_plan;

extern const fm_job fm_fft_job;

/* The least length from `length` on that can be transformed. */
int fm_fft_next_length(int length);

fm_status fm_fft_compile(fm_device *device, int radix, fm_program **program);

/* Call `free` even if `start` fails. */
fm_status fm_fft_start(fm_fft_plan *plan, fm_device *device, const int lengths[3], int width);
void fm_fft_free(fm_fft_plan *plan);

/* Neither direction divides by the count. `numbers` may come back as another texture. */
fm_status fm_fft_run(fm_fft_plan *plan, fm_texture *numbers, bool inverse);

#endif
