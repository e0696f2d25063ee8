/* Drawing shapes into a domain's levels and cuts. All lengths are in cells. */
#ifndef FM_JOBS_LBM_SCENE_OUTLINE_H
#define FM_JOBS_LBM_SCENE_OUTLINE_H

#include "jobs/lbm/body/aerofoil.h"
#include "jobs/lbm/body/mesh.h"
#include "jobs/lbm/unstable.h"

/* What the obstacle hides from a stream along x. */
typedef struct fm_shadow {
    double size[2];   /* y and z */
    int pixels[2];    /* along those */
    uint8_t *cover;   /* of each pixel, from 0 to 255 */
    float (*rows)[2]; /* the part of each row of cells, from 0 to 1, that is behind something */
} fm_shadow;

/* shadow.c. Call `free` even if `start` fails. */
fm_status fm_shadow_start(fm_shadow *shadow, double height, double depth);
void fm_shadow_free(fm_shadow *shadow);
void fm_shadow_box(fm_shadow *shadow, double bottom, double top, const double span[2]);
void fm_shadow_disc(fm_shadow *shadow, double y, double z, double radius);
void fm_shadow_mesh(fm_shadow *shadow, const fm_mesh *mesh);
double fm_shadow_area(const fm_shadow *shadow);
/* The tallest unbroken one, so that a stray speck or a second body does not count. */
double fm_shadow_height(const fm_shadow *shadow);

typedef struct fm_outline {
    fm_domain *domain;
    double span[2]; /* the z between which a flat shape is drawn */
    fm_shadow shadow;
    fm_obstacle found;
    bool has_centre;
    bool only_measures; /* the levels will be thrown away, so a mesh need not fill them */
} fm_outline;

/* Call `finish` even if `start` fails. */
fm_status fm_outline_start(fm_outline *outline, fm_domain *domain);
fm_obstacle fm_outline_finish(fm_outline *outline);

/* Only the first counts. */
void fm_outline_offer_centre(fm_outline *outline, const double centre[3]);

/* Gives a cell this level, unless it has a lower one. */
void fm_lower_cell(fm_domain *domain, const int at[3], double level);
/* The same for the cells at (x, y) within the span. */
void fm_outline_lower(fm_outline *outline, int x, int y, double level);

void fm_outline_circle(fm_outline *outline, const double centre[2], double diameter);
fm_status fm_outline_mesh(fm_outline *outline, const fm_mesh *mesh);
/* A float for each cell, from 0 for fluid to 1 for solid. */
fm_status fm_outline_shares(fm_outline *outline, fm_span shares);

/* sphere.c */
fm_status fm_outline_sphere(fm_outline *outline, const double centre[3], double diameter);

/* polygon.c */
fm_status fm_outline_polygon(fm_outline *outline, const fm_polygon *polygon);
double fm_distance_to_edge(double x, double y, const double a[2], const double b[2]);

/* mask.c: fits an RGBA picture into the grid, in the middle. Ink is solid; white and clear are not.
 * The pixels are used up. */
fm_status fm_outline_image(fm_outline *outline, fm_image *image);

/* The cells from `first` to before `end` whose levels a shape between two places could change. */
typedef struct fm_stretch {
    int first, end;
} fm_stretch;
fm_stretch fm_cells_near(double from, double to, int count);

/* levels.c: changes to an obstacle that is drawn already. */

/* Just inside, so that it moves a wall as little as can be. */
#define FM_SEALED (-1e-4F)

/* Whether it is the nearer of two fluid cells that a wall passes between. */
bool fm_is_thin_part(const fm_domain *domain, const int at[3]);
/* Makes those cells solid, and drops the cuts. */
fm_status fm_seal_thin_parts(fm_domain *domain);
/* Its level in a picture, where a thin part must be seen. */
float fm_shown_level(const fm_domain *domain, const int at[3]);

/* Moves every wall to halfway between two cells. */
void fm_make_staircase(fm_domain *domain);

/* A line with round ends, in a plane. */
void fm_paint_stroke(fm_domain *domain, const double from[2], const double to[2], double radius,
                     bool erases);

#endif
