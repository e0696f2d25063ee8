/* UNSTABLE, and not installed: what the fragmill program's window shows. */
#ifndef FM_LIVE_UNSTABLE_H
#define FM_LIVE_UNSTABLE_H

#include <fragmill/array.h>

#include "device/unstable.h"
#include "picture/scale.h"

/* Of the mouse, in shares of the picture's width and height. */
typedef struct fm_stroke {
    double from[2], to[2];
    double radius; /* as a share of the width */
    bool erases;
} fm_stroke;

struct fm_view;

/* What a window looks at. Each job's own subject starts with one of these, from malloc. */
typedef struct fm_subject {
    fm_device *device;
    int field_count;
    double shape; /* the picture's height over its width */
    int64_t pace; /* steps in a frame that the eye can follow */
    /* The screen calls these, with the device entered. The last two are optional. */
    fm_status (*look)(struct fm_subject *subject, int field, struct fm_view *view);
    fm_status (*paint)(struct fm_subject *subject, const fm_stroke *strokes, size_t count);
    void (*release)(struct fm_subject *subject);
    double changed_at; /* by painting, as fm_os_seconds has it */
    bool can_zoom;     /* otherwise `zoom` narrows the colour scale */
    double zoom;
    int orbit_field; /* 1 + the field that has a camera, which zooms; or 0 */
    double orbit[2]; /* the camera's degrees round from the front, and up */
    int detail;      /* the pixels across a picture that has a camera */
} fm_subject;

static inline bool fm_has_camera(const fm_subject *subject, int field)
{
    return subject->orbit_field == field + 1;
}

/* Arrays of one shape, which the caller may swap for others. One axis makes a curve, and two a
 * picture. With three, a last axis of up to 4 gives a field for each channel, and otherwise the
 * middle plane is shown. */
fm_status fm_watch_arrays(const char *const *names, fm_array *const *arrays, int count,
                          fm_subject **subject);

/* A field in colour, above its legend and two lines of help. */
typedef struct fm_screen fm_screen;
/* It takes over the subject, also after a failure. Their textures go with the device. */
fm_status fm_screen_new(fm_subject *subject, fm_screen **screen);
void fm_screen_free(fm_screen **screen);

/* A window's size for a field of this shape; and the field's place in a window of any size, from
 * the bottom left. */
void fm_screen_natural_size(double shape, int size[2]);
fm_rect fm_screen_lay_out(fm_screen *screen, const int size[2]);

/* The host draws these, so they should change less often than the field. */
typedef struct fm_labels {
    const char *caption, *help[2];
    const char *title; /* of the field, which drawing fills in */
} fm_labels;
/* Nothing cancels these two. With no labels, the last ones stay. FM_E_ARGUMENT refuses strokes, and
 * changes nothing. */
fm_status fm_screen_draw(fm_screen *screen, int field, fm_labels *labels);
fm_status fm_screen_paint(fm_screen *screen, const fm_stroke *strokes, size_t count);

/* The field alone, with a pixel for each value, for a caller that has no window. */
typedef struct fm_rendering {
    fm_image image; /* RGBA; the caller frees its pixels */
    fm_scale scale;
    uint8_t colours[FM_COLOURS][3];
} fm_rendering;
/* Unless its ends are equal, `range` replaces the field's own. */
fm_status fm_screen_render(fm_screen *screen, int field, const double range[2],
                           fm_rendering *picture);
/* So that the next scale owes nothing to earlier pictures. */
void fm_screen_forget_range(fm_screen *screen);

extern const fm_job fm_live_job;

#endif
