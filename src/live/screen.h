/* What the live window shows: a field in colour, above its legend and two lines of help. The calls
 * on a device belong between fm_device_enter and fm_device_leave. */
#ifndef FM_LIVE_SCREEN_H
#define FM_LIVE_SCREEN_H

#include "core/program.h"
#include "live/subject.h"

enum {
    FM_FOOTER_HEIGHT = FM_LEGEND_HEIGHT + 52
};

typedef struct fm_screen {
    fm_device *device;
    int size[2];
    fm_rect frame; /* of the field, from the bottom left */
    fm_scale scale;
    fm_texture colours, footer;
} fm_screen;

fm_status fm_screen_compile(fm_device *device, bool is_curve, fm_program **field,
                            fm_program **legend);

/* A window's size for a field of this shape, and the field's place in a window of any size. */
void fm_screen_natural_size(double shape, int size[2]);
void fm_screen_lay_out(fm_screen *screen, const int size[2], double shape);

/* The host draws these, so they should change less often than the field. */
fm_status fm_screen_label(fm_screen *screen, fm_scale scale, const char *caption,
                          const char *const help[2]);

fm_status fm_screen_draw(const fm_screen *screen, const fm_view *view);

#endif
