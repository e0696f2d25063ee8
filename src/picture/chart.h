/* Curves or dots between labelled axes. */
#ifndef FM_PICTURE_CHART_H
#define FM_PICTURE_CHART_H

#include "picture/canvas.h"

typedef struct fm_chart {
    fm_axis axes[2];      /* one whose ends are equal is made to fit */
    const char *names[3]; /* of the curves, if there are several */
    const char *caption;
    bool dots;    /* on a square, in place of curves */
    size_t count; /* of points in each curve */
    void (*find_point)(const void *user, int curve, size_t index, double point[2]);
    const void *user;
    bool marks; /* a curve's points too */
    int height; /* in pixels, if not the usual */

    /* Optional, and for dots alone. */
    size_t colour_count;       /* they take the colours in turn */
    const char *const *labels; /* one for each */
    size_t trail_length;
    /* False if no line may join this point of the trail to the one before. */
    bool (*find_trail)(const void *user, size_t index, size_t along, double point[2]);
} fm_chart;

/* A point that is not finite is left out. */
fm_status fm_chart_draw(fm_chart chart, fm_image *image);

#endif
