/* Forward Fourier transforms in float-float arithmetic. A texel is one complex number. The input is
 * a plain texture, filled row by row, and the output has layers; see glsl/fft/layers.glsl. */
#ifndef FM_JOBS_FFT_EXTENDED_H
#define FM_JOBS_FFT_EXTENDED_H

#include "device/extended.h"
#include "device/pass.h"

typedef struct fm_extended_fft {
    fm_device *device;
    int length, width;
    int stage_count, radices[24];
    fm_program *programs[24];
    fm_texture twiddles;
    fm_texture buffers[FM_MAX_TARGETS + 1][2];           /* by radix */
    double roots[FM_MAX_TARGETS + 1][FM_MAX_TARGETS][4]; /* likewise, as texels of pairs */
} fm_extended_fft;

/* Gives two numbers, such as a real and an imaginary part, for each texel in turn. */
typedef void (*fm_pair_source)(void *user, int index, double numbers[2]);
fm_status fm_fill_with_pairs(fm_device *device, const fm_texture *texture, int count,
                             fm_pair_source source, void *user);

/* The number of stages that the device needs for this length, or 0 if it cannot take it. */
int fm_extended_fft_radices(const fm_device *device, int length, int radices[24]);
fm_status fm_extended_fft_compile(fm_device *device, int length);

/* Call `free` even if `start` fails. */
fm_status fm_extended_fft_start(fm_extended_fft *fft, fm_device *device, int length);
void fm_extended_fft_free(fm_extended_fft *fft);

fm_status fm_extended_fft_new_input(const fm_extended_fft *fft, fm_texture *input);
fm_status fm_extended_fft_new_output(const fm_extended_fft *fft, fm_texture *output);

/* The uniforms that describe an output to a shader. */
void fm_extended_fft_describe(const fm_extended_fft *fft, fm_uniform uniforms[3]);

fm_status fm_extended_fft_run(fm_extended_fft *fft, const fm_texture *input,
                              const fm_texture *output);

#endif
