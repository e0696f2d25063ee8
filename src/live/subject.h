/* What a job's subject hands to the screen. */
#ifndef FM_LIVE_SUBJECT_H
#define FM_LIVE_SUBJECT_H

#include "device/device.h"
#include "live/unstable.h"
#include "picture/scale.h"

/* One field, ready to be coloured. Its textures belong to the subject. */
typedef struct fm_view {
    const fm_texture *values;  /* with one channel */
    const fm_texture *overlay; /* optional: its alpha dims the colour, and the rest is added */
    fm_scale scale;            /* if its ends are equal, it follows the values */
    bool is_curve, starts_at_top;
} fm_view;

/* `legend` may be NULL. */
fm_status fm_screen_compile(fm_device *device, bool is_curve, fm_program **field,
                            fm_program **legend);
fm_status fm_slicer_compile(fm_device *device);

#endif
