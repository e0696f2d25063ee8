/* Drawing an obstacle into a level for each cell, negative inside. All lengths are in cells. */
#ifndef FM_JOBS_LBM_SCENE_OUTLINE_H
#define FM_JOBS_LBM_SCENE_OUTLINE_H

#include <stdbool.h>

#include "jobs/lbm/unstable.h"

bool fm_outline_start(fm_outline *outline, int width, int height);

void fm_outline_free(fm_outline *outline);

fm_span fm_outline_levels(const fm_outline *outline);

/* Moves every wall to halfway between two cells. */
void fm_outline_make_staircase(fm_outline *outline);

void fm_outline_cast_shadow(fm_outline *outline, double bottom, double top);

/* The tallest unbroken shadow, so that a stray speck or a second body does not count. */
double fm_outline_height(const fm_outline *outline);

/* Makes a cell solid while moving the wall as little as can be. */
void fm_outline_seal(fm_outline *outline, int x, int y);
float *fm_outline_level(const fm_outline *outline, int x, int y);

void fm_outline_circle(fm_outline *outline, const double centre[2], double diameter);

/* A line with round ends, which casts no shadow. */
void fm_outline_stroke(fm_outline *outline, const double from[2], const double to[2], double radius,
                       bool erases);

/* False if there is no memory for it. */
bool fm_outline_polygon(fm_outline *outline, double (*points)[2], size_t count);

/* A four-digit NACA section of chord 1, with its nose at the origin. */
enum {
    FM_NACA_POINTS = 160
};
void fm_naca_section(int code, double points[FM_NACA_POINTS][2]);

/* mask.c: fits an RGBA picture into the grid, in the middle. Ink is solid; white and clear are not.
 * The pixels are used up. */
void fm_outline_image(fm_outline *outline, fm_image *image);

#endif
