/* The discrete Fourier transform, in float32. */
#ifndef FRAGMILL_FFT_H
#define FRAGMILL_FFT_H

#include <fragmill/array.h>

typedef enum fm_fft_direction {
    FM_FFT_FORWARD, /* sums with exp(-2 pi i j k / n) */
    FM_FFT_INVERSE  /* sums with exp(+2 pi i j k / n), and divides by the number of elements */
} fm_fft_direction;

/* Over every axis, as NumPy's fftn and ifftn. The arrays have one shape, with no prime factor past
 * 13 in any axis. `imaginary` may be NULL for zeros, and the outputs may be the inputs. */
FM_API fm_status fm_fft(const fm_array *real, const fm_array *imaginary, fm_array *out_real,
                        fm_array *out_imaginary, fm_fft_direction direction);

#endif
