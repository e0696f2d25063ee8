/* A colour scale for numbers whose size nobody knows beforehand. */
#ifndef FM_LIVE_RANGE_H
#define FM_LIVE_RANGE_H

#include "live/subject.h"

/* It grows at once and shrinks late, so that a wave is seen to swing. Zeroed, it starts afresh. */
typedef struct fm_scale_range {
    double low, high;
    int looks, looks_too_wide;
} fm_scale_range;

/* Reads the values back, between fm_device_enter and fm_device_leave, and sets the scale's ends. */
fm_status fm_scale_range_follow(fm_scale_range *range, fm_device *device, const fm_texture *values,
                                fm_scale *scale);

#endif
