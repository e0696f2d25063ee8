/* What a flow is, in lattice units and in either number of dimensions: its lattice, its grid, its
 * sides and its obstacle. */
#ifndef FM_JOBS_LBM_DOMAIN_H
#define FM_JOBS_LBM_DOMAIN_H

#include <fragmill/lbm.h>
#include <math.h>

#include "base/error.h"

enum {
    FM_LBM_MOST_WAYS = 18,
    FM_LBM_SIDES = 6,
    FM_LBM_SHORTEST_SIDE = 2,
    FM_LBM_LONGEST_SIDE = 65536,
    FM_LBM_MOST_CELLS = 1 << 28,
    FM_LBM_FAR = 2 /* a level matters only between neighbouring cells, so none need be larger */
};

extern const char *const fm_side_names[];

/* In the order of glsl/lbm/cell.glsl. Two dimensions have the first eight. */
extern const int fm_lbm_ways[FM_LBM_MOST_WAYS][3];

/* Where a surface crosses the links between cells. Unlike levels, these can show one that passes
 * between two cells of fluid. */
typedef struct fm_cuts {
    uint32_t *numbers; /* for each cell, 0 or else 1 + its place in `fractions` */
    /* For each way of arrival: how far upstream the nearest surface is, or 0 if there is none. */
    float (*fractions)[FM_LBM_MOST_WAYS];
    size_t count, room;
} fm_cuts;

typedef struct fm_domain {
    int dimensions, size[3]; /* a plane has one slice */
    double viscosity, force[3];
    fm_lbm_3d_side sides[FM_LBM_SIDES];
    float *levels; /* for each cell, negative inside the obstacle; or NULL */
    fm_cuts cuts;  /* only with levels */

    fm_lbm_collision collision;
    bool half_storage;
    bool creeps; /* it is so slow that only the walls' places matter for TRT */
    double smagorinsky;
    int64_t ramp_steps, expected_steps;
} fm_domain;

static inline bool fm_is_3d(const fm_domain *domain)
{
    return domain->dimensions == 3;
}

static inline int fm_way_count(const fm_domain *domain)
{
    return fm_is_3d(domain) ? 18 : 8;
}

static inline int fm_opposite_way(int way)
{
    return way < 16 ? way ^ 2 : way ^ 1;
}

static inline bool fm_is_axis_way(int way)
{
    return way < 4 || way >= 16;
}

/* The way that leads up an axis. */
static inline int fm_way_along(int axis)
{
    return axis < 2 ? axis : 16;
}

double fm_way_weight(const fm_domain *domain, int way);
double fm_along_way(int way, const double vector[3]);

/* The part of a population's equilibrium, less its weight, that the opposite one has too. */
double fm_even_equilibrium(const fm_domain *domain, int way, double density, const double u[3]);

static inline double fm_length_of(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static inline double fm_lbm_tau(double viscosity)
{
    return 3 * viscosity + 0.5;
}

/* TRT's second time. The 3/16 puts a straight wall exactly half a cell out, but at low viscosity it
 * would blur a fast flow elsewhere: five times the error in the cavity at Re 1000. */
static inline double fm_lbm_odd_tau(const fm_domain *domain, double tau)
{
    return 0.5 + fmin(3.0 / 16 / (tau - 0.5), domain->creeps ? HUGE_VAL : 2);
}

/* It starts and ends with no acceleration, so it sets off hardly any sound. */
static inline double fm_ramp_after(int64_t steps, double ramp_steps)
{
    double t = fmin(1, (double)(steps + 1) / fmax(1, ramp_steps));
    return t * t * (3 - 2 * t);
}

static inline size_t fm_cell_count(const fm_domain *domain)
{
    return (size_t)domain->size[0] * (size_t)domain->size[1] * (size_t)domain->size[2];
}

static inline size_t fm_cell_number(const int size[3], const int at[3])
{
    return ((size_t)at[2] * (size_t)size[1] + (size_t)at[1]) * (size_t)size[0] + (size_t)at[0];
}

/* The cells from `first` to before `end`. */
typedef struct fm_box {
    int first[3], end[3];
} fm_box;

fm_box fm_whole_box(const fm_domain *domain);
/* The cells in one plane across an axis. */
fm_box fm_plane_box(const fm_domain *domain, int axis, int index);
/* Those on a side. */
fm_box fm_side_box(const fm_domain *domain, int side);

/* Runs over a box, with `at` as an int[3]. Only `return` leaves it early. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name */
#define FM_EACH_CELL(at, box)                                                 \
    for (int at[3] = { 0, 0, (box).first[2] }; at[2] < (box).end[2]; at[2]++) \
        for (at[1] = (box).first[1]; at[1] < (box).end[1]; at[1]++)           \
            for (at[0] = (box).first[0]; at[0] < (box).end[0]; at[0]++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline float fm_level_at(const fm_domain *domain, const int at[3])
{
    return domain->levels ? domain->levels[fm_cell_number(domain->size, at)] : FM_LBM_FAR;
}

static inline bool fm_is_solid(const fm_domain *domain, const int at[3])
{
    return fm_level_at(domain, at) < 0;
}

size_t fm_fluid_cells_in(const fm_domain *domain, fm_box box);

/* See fm_cuts. */
float fm_cut_at(const fm_domain *domain, const int at[3], int way);

static inline bool fm_is_periodic(const fm_domain *domain, int axis)
{
    return domain->sides[2 * (size_t)axis].type == FM_LBM_PERIODIC;
}

bool fm_has_side(const fm_domain *domain, fm_lbm_side_type type);
bool fm_has_moving_side(const fm_domain *domain);
double fm_side_peak_speed(const fm_domain *domain, int side);

/* The fluid that enters through a side in a step. */
double fm_inflow(const fm_domain *domain, int side);

/* By a force or by pressure alone. */
bool fm_is_driven(const fm_domain *domain);

/* Such as 440x82. */
fm_message fm_size_words(const fm_domain *domain);

/* Gives it levels that are all fluid, unless it has some. */
fm_status fm_domain_add_levels(fm_domain *domain);
void fm_cuts_free(fm_cuts *cuts);
void fm_domain_free(fm_domain *domain);

/* check.c. The first sets the size, where a depth of 0 makes a plane. */
fm_status fm_domain_set_size(fm_domain *domain, const double size[3]);
fm_status fm_check_cell_count(const fm_domain *domain);
/* Refuses what makes no sense, such as an inlet whose fluid has no way out. */
fm_status fm_check_domain(const fm_domain *domain);

#endif
