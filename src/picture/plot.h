/* A field on a grid as a picture, with a colour scale and its labels. */
#ifndef FM_PICTURE_PLOT_H
#define FM_PICTURE_PLOT_H

#include "picture/scale.h"

typedef struct fm_plot {
    int width, height;
    const float *values;   /* row 0 is at the bottom */
    const float *obstacle; /* optional: it is drawn where these interpolate to less than 0 */
    fm_scale scale;
    const char *caption; /* in ASCII */
    const fm_axis *axes; /* optional: two */
    double shape;        /* with axes, the height over the width */
} fm_plot;

/* The picture's size depends only on the grid's, and its sides are even, as video encoders want. */
fm_status fm_plot_draw(const fm_plot *plot, fm_image *image);

#endif
