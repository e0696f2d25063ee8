/* A field on a grid as a picture, with a colour scale and its labels. */
#ifndef FM_PICTURE_PLOT_H
#define FM_PICTURE_PLOT_H

#include "picture/scale.h"

typedef struct fm_plot {
    int width, height;
    const float *values;   /* row 0 is at the bottom */
    const float *obstacle; /* optional: it is drawn where these interpolate to less than 0 */
    fm_scale scale;
    const char *caption;   /* in ASCII */
    const fm_axis *axes;   /* optional: two */
    double shape;          /* with axes, the height over the width; 0 for square cells */
    const float *velocity; /* optional: x and y for each cell, for streamlines */
} fm_plot;

/* The picture's size depends only on the grid's, and its sides are even, as video encoders want. */
fm_status fm_plot_draw(const fm_plot *plot, fm_image *image);

/* An RGBA picture, at the usual width, above a legend. */
fm_status fm_plot_frame(const fm_image *picture, fm_scale scale, const char *caption,
                        fm_image *image);

/* For this folder's own use. Between cell centres, at a place measured in cells from the corner, of
 * numbers that are so far apart. */
double fm_plot_interpolate(const fm_plot *plot, const float *values, int apart, double x, double y);
fm_status fm_plot_streamlines(const fm_plot *plot, const fm_image *image, fm_rect frame);

#endif
