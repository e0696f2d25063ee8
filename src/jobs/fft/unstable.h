/* UNSTABLE, and not installed: what the fragmill program needs of FFTs beyond the public API. */
#ifndef FM_JOBS_FFT_UNSTABLE_H
#define FM_JOBS_FFT_UNSTABLE_H

#include "device/unstable.h"

extern const fm_job fm_fft_job;

#endif
