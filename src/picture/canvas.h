/* Drawing on an RGB image: boxes, text and axes. y runs down from the top. */
#ifndef FM_PICTURE_CANVAS_H
#define FM_PICTURE_CANVAS_H

#include "picture/image.h"

/* The room that axes and their labels take around a frame, in pixels. */
enum {
    FM_AXES_LEFT = 120,
    FM_AXES_RIGHT = 48,
    FM_AXES_ABOVE = 44,
    FM_AXES_BELOW = 64
};

typedef struct fm_axis {
    const char *label;
    double low, high;
} fm_axis;

extern const uint8_t fm_ink[3];

/* It starts white. The caller frees its pixels. */
fm_status fm_canvas_new(fm_image *image, int width, int height);

static inline uint8_t *fm_canvas_pixel(const fm_image *image, int x, int y)
{
    return image->pixels + 3 * ((size_t)y * (size_t)image->width + (size_t)x);
}

void fm_canvas_fill(const fm_image *image, int left, int top, int right, int bottom,
                    const uint8_t rgb[3]);

/* Puts another of its width below it, and frees that one's pixels. It may start with none. */
fm_status fm_canvas_append(fm_image *image, fm_image *below);

/* These two must keep well inside the image. A line starts at `pen`, which it moves; or if that is
 * at -1, it is only a dot. */
void fm_canvas_dot(const fm_image *image, const double at[2], double radius, double opacity,
                   const uint8_t rgb[3]);
void fm_canvas_line(const fm_image *image, double pen[2], const double to[2], double radius,
                    double opacity, const uint8_t rgb[3]);

/* `anchor` is how much of the text lies to the left of x: 0, 0.5 or 1. Returns its width. What is
 * not ASCII becomes a question mark. */
int fm_canvas_text(const fm_image *image, int x, int y, double anchor, const char *text);

void fm_canvas_axes(const fm_image *image, fm_rect frame, const fm_axis axes[2]);

#endif
