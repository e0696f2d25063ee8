/* Float-float numbers, as glsl/prelude/extended.glsl computes with them. */
#ifndef FM_DEVICE_EXTENDED_H
#define FM_DEVICE_EXTENDED_H

#include "device/tuner.h"

typedef struct fm_pair {
    float high, low;
} fm_pair;

static inline fm_pair fm_pair_of(double number)
{
    float high = (float)number;
    return (fm_pair){ high, (float)(number - (double)high) };
}

static inline double fm_pair_value(fm_pair pair)
{
    return (double)pair.high + (double)pair.low;
}

/* Probes the device once. FM_E_UNSUPPORTED where the arithmetic does not hold. */
fm_status fm_check_extended(fm_device *device, bool for_kernels);

#endif
