#ifndef FM_JOBS_FFT_FFT_H
#define FM_JOBS_FFT_FFT_H

#include "array/array.h"

typedef struct fm_fourier {
    const fm_array *in[2]; /* the real parts, and the imaginary or NULL */
    fm_array *out[2];
    bool inverse;
    size_t lengths[3]; /* the fastest first. Any more elements are further transforms */
} fm_fourier;

fm_status fm_transform_arrays(const fm_fourier *t);

#endif
