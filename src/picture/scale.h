/* A colour scale and its legend, for saved pictures and the live window alike. */
#ifndef FM_PICTURE_SCALE_H
#define FM_PICTURE_SCALE_H

#include "picture/canvas.h"

enum {
    FM_COLOURS = 256,
    FM_MARGIN = 16, /* pixels */
    FM_LEGEND_HEIGHT = 96
};

typedef struct fm_scale {
    const char *title; /* in ASCII */
    double low, high;
} fm_scale;

/* From blue through white to red if the scale is centred on 0, and otherwise from dark to light. */
void fm_scale_colours(fm_scale scale, uint8_t colours[FM_COLOURS][3]);

/* Across the whole image, from row `top` down. */
void fm_scale_draw_legend(fm_scale scale, const fm_image *image, int top, const char *caption);

/* The next of 1, 1.2, 1.6, 2, 3, 4, 6, 8, 10, ..., whose quarters make short labels. */
double fm_round_up_for_scale(double value);

#endif
