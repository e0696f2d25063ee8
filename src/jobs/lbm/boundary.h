/* From a domain to each cell's boundary rule, for glsl/lbm/boundary.glsl. */
#ifndef FM_JOBS_LBM_BOUNDARY_H
#define FM_JOBS_LBM_BOUNDARY_H

#include "jobs/lbm/domain.h"

/* For each way of arrival. `wall` is how far upstream one is, as a fraction of a step: positive for
 * the obstacle, negative for a side, and 0 if the way is open. */
typedef struct fm_rule {
    float wall[FM_LBM_MOST_WAYS], push[FM_LBM_MOST_WAYS];
    bool has_outlet;
} fm_rule;

/* The stretch of a side that is open around one of its cells, along each axis. */
typedef struct fm_opening {
    float from[3], to[3]; /* equal if nothing bounds it */
} fm_opening;

/* What finding the rules needs to know of the whole domain. */
typedef struct fm_boundary {
    const fm_domain *domain;
    bool *near_obstacle;                /* for each cell, or NULL */
    fm_opening *openings[FM_LBM_SIDES]; /* for each cell of a parabolic inlet */
    double gains[FM_LBM_SIDES];         /* which give those profiles a mean of 1 */
} fm_boundary;

/* Call `end` even if `start` fails. */
fm_status fm_boundary_start(fm_boundary *boundary, const fm_domain *domain);
void fm_boundary_end(fm_boundary *boundary);

/* False for a cell in open fluid, away from every side, whose rule is all zeros. Cells past the
 * right or top side count as solid. */
bool fm_find_rule(const fm_boundary *boundary, const int at[3], fm_rule *rule);

/* The cell that a population comes from, and the way in which it set out. At any side but a
 * periodic one, the last cell stands in for the one beyond. */
int fm_find_source(const fm_domain *domain, const int at[3], int way, int source[3]);

/* inlet.c. The profile is for the place where a way crosses the side. */
fm_status fm_find_openings(fm_boundary *boundary, int side);
double fm_inlet_profile(const fm_boundary *boundary, int side, const int at[3], int way);

#endif
