/* Where a triangle crosses the links between cells. Its corners are in cells from the grid's. */
#ifndef FM_JOBS_LBM_BODY_CUT_H
#define FM_JOBS_LBM_BODY_CUT_H

#include "jobs/lbm/body/mesh.h"

/* Of the link that leaves the cell `at` by `way`. Along an axis, that cell may be far outside the
 * grid. */
typedef struct fm_crossing {
    int at[3], way;
    double fraction; /* from 0, which is at the cell's very centre, to below 1 */
    double slant;    /* the distance from the triangle's plane that the whole link covers */
} fm_crossing;

typedef fm_status (*fm_crossing_visitor)(void *user, const fm_crossing *crossing);

/* Each link is taken in one direction, which for an axis is up it. One that only touches the
 * triangle counts, so that no crack opens between two, and a mirrored body gets mirrored cuts. */
fm_status fm_each_crossing(const fm_domain *domain, const fm_triangle *triangle,
                           fm_crossing_visitor visit, void *user);

/* Tells the cells at both of its ends. */
fm_status fm_add_cut(fm_domain *domain, const fm_crossing *crossing);

/* Where a line at this v lies within a triangle of points (u, v). False if it misses. */
bool fm_triangle_span(double points[3][2], double v, double span[2]);

#endif
