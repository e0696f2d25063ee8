/* What a live window looks at. Each job's own subject starts with an fm_subject. */
#ifndef FM_LIVE_SUBJECT_H
#define FM_LIVE_SUBJECT_H

#include "core/device.h"
#include "io/pictures/scale.h"

/* One field, ready to be coloured. Its textures belong to the subject. */
typedef struct fm_view {
    const fm_texture *values; /* with one channel */
    const fm_texture *solid;  /* optional: where it is 1, the picture is grey */
    fm_scale scale;           /* if its ends are equal, it follows the values */
    bool is_curve, starts_at_top;
} fm_view;

/* Of the mouse, in shares of the picture's width and height. */
typedef struct fm_stroke {
    double from[2], to[2];
    double radius; /* as a share of the width */
    bool erases;
} fm_stroke;

/* Both calls belong between fm_device_enter and fm_device_leave, and fail with the device's error.
 */
typedef struct fm_subject {
    fm_device *device;
    int field_count;
    double shape; /* the picture's height over its width */
    int64_t pace; /* steps in a frame that the eye can follow */

    fm_status (*look)(struct fm_subject *subject, int field, fm_view *view);

    /* Optional. FM_E_ARGUMENT refuses the strokes, and changes nothing. */
    fm_status (*paint)(struct fm_subject *subject, const fm_stroke *strokes, size_t count);
    double changed_at; /* by painting, as fm_os_seconds has it */

    bool can_zoom; /* otherwise `zoom` narrows the colour scale */
    double zoom;
} fm_subject;

#endif
