/* From a description of the domain to each cell's boundary rule, for glsl/lbm/boundary.glsl. */
#ifndef FM_JOBS_LBM_GEOMETRY_H
#define FM_JOBS_LBM_GEOMETRY_H

#include <fragmill/lbm.h>
#include <math.h>
#include <stdbool.h>

#include "base/error.h"

enum {
    FM_LBM_WAYS = 8, /* E, N, W, S, then NE, NW, SW, SE */
    FM_LBM_SHORTEST_SIDE = 2,
    FM_LBM_LONGEST_SIDE = 65536,
    FM_LBM_MOST_CELLS = 1 << 28
};

extern const char *const fm_side_names[];
extern const int fm_lbm_ways[FM_LBM_WAYS][2];

static inline int fm_lbm_opposite(int way)
{
    return way ^ 2;
}

static inline double fm_lbm_weight(int way)
{
    return way < 4 ? 1.0 / 9 : 1.0 / 36;
}

static inline double fm_lbm_tau(double viscosity)
{
    return 3 * viscosity + 0.5;
}

/* TRT's second time. The 3/16 puts a straight wall exactly half a cell out, but at low viscosity it
 * would blur the flow elsewhere: five times the error in the cavity at Re 1000. */
static inline double fm_lbm_odd_tau(double tau)
{
    return 0.5 + fmin(3.0 / 16 / (tau - 0.5), 2);
}

/* `wall` is how far upstream a wall is, as a fraction of a step, or else one of these. */
enum {
    FM_LBM_OPEN = 0,
    FM_LBM_FROM_OUTLET = -1
};

typedef struct fm_lbm_rule {
    float wall[FM_LBM_WAYS], push[FM_LBM_WAYS], on_obstacle[FM_LBM_WAYS];
} fm_lbm_rule;

/* Axis 0 is x. */
static inline bool fm_lbm_is_periodic(const fm_lbm_desc *desc, int axis)
{
    return desc->sides[axis ? FM_LBM_BOTTOM : FM_LBM_LEFT].type == FM_LBM_PERIODIC;
}

bool fm_lbm_is_solid(const fm_lbm_desc *desc, int x, int y);

/* False for a cell in open fluid, away from every side, whose rule is all zeros. Cells past the
 * right or top side count as solid. */
bool fm_lbm_find_rule(const fm_lbm_desc *desc, int x, int y, fm_lbm_rule *rule);

fm_status fm_lbm_check_size(double width, double height);

/* Refuses what makes no sense, such as an inlet whose fluid has no way out. */
fm_status fm_lbm_check_desc(const fm_lbm_desc *desc);

#endif
