/* A parabolic inlet has a parabola across each opening that the obstacle leaves in it. In three
 * dimensions it has the product of two. */
#include "jobs/lbm/boundary.h"

static fm_opening *opening_at(const fm_boundary *boundary, int side, const int at[3])
{
    int size[3], place[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = axis == side / 2 ? 1 : boundary->domain->size[axis];
        place[axis] = axis == side / 2 ? 0 : at[axis];
    }
    return &boundary->openings[side][fm_cell_number(size, place)];
}

/* How far from a fluid cell's centre its opening ends, if it does before the next cell; or 0. */
static float room_toward(const fm_domain *domain, const int at[3], int axis, int direction)
{
    int next[3] = { at[0], at[1], at[2] }, way = fm_way_along(axis);
    next[axis] += direction;
    if (next[axis] < 0 || next[axis] >= domain->size[axis])
        return 0.5F;
    float cut = fm_cut_at(domain, at, direction < 0 ? way : fm_opposite_way(way));
    float here = fm_level_at(domain, at), there = fm_level_at(domain, next);
    return cut > 0 || there >= 0 ? cut : fmaxf(0.01F, here / (here - there));
}

/* A side that slips is the middle of its opening. */
static void look_past_sides(const fm_domain *domain, int axis, float *from, float *to)
{
    const fm_lbm_3d_side *sides = &domain->sides[2 * (size_t)axis];
    float length = (float)domain->size[axis];
    bool low = *from == 0 && sides[0].type == FM_LBM_SLIP,
         high = *to == length && sides[1].type == FM_LBM_SLIP;
    bool goes_round = fm_is_3d(domain) && fm_is_periodic(domain, axis) && *to - *from == length;
    if ((low && high) || goes_round)
        *to = *from;
    else if (low)
        *from = -*to;
    else if (high)
        *to = 2 * length - *from;
}

static void measure_opening(const fm_boundary *boundary, int side, const int start[3], int axis)
{
    const fm_domain *domain = boundary->domain;
    float from = (float)start[axis] + 0.5F - room_toward(domain, start, axis, -1), room;
    int at[3] = { start[0], start[1], start[2] };
    while ((room = room_toward(domain, at, axis, 1)) == 0)
        at[axis]++;
    float to = (float)at[axis] + 0.5F + room;
    look_past_sides(domain, axis, &from, &to);
    for (; at[axis] >= start[axis]; at[axis]--) {
        opening_at(boundary, side, at)->from[axis] = from;
        opening_at(boundary, side, at)->to[axis] = to;
    }
}

fm_status fm_find_openings(fm_boundary *boundary, int side)
{
    const fm_domain *domain = boundary->domain;
    fm_box face = fm_side_box(domain, side);
    boundary->openings[side] =
        calloc(fm_cell_count(domain) / (size_t)domain->size[side / 2], sizeof(fm_opening));
    if (!boundary->openings[side])
        return FM_OUT_OF_MEMORY();
    FM_EACH_CELL (at, face)
        for (int axis = 0; axis < domain->dimensions && !fm_is_solid(domain, at); axis++)
            if (axis != side / 2 && room_toward(domain, at, axis, -1) > 0)
                measure_opening(boundary, side, at, axis);

    double flux = 0;
    boundary->gains[side] = 1;
    FM_EACH_CELL (at, face)
        for (int way = 0; way < fm_way_count(domain) && !fm_is_solid(domain, at); way++)
            if (fm_lbm_ways[way][side / 2] == (side % 2 ? -1 : 1))
                flux += 6 * fm_way_weight(domain, way) * fm_inlet_profile(boundary, side, at, way);
    boundary->gains[side] = flux > 0 ? (double)fm_fluid_cells_in(domain, face) / flux : 1;
    return FM_OK;
}

double fm_inlet_profile(const fm_boundary *boundary, int side, const int at[3], int way)
{
    const fm_opening *opening = opening_at(boundary, side, at);
    double profile = boundary->gains[side];
    for (int axis = 0; axis < 3; axis++) {
        double from = (double)opening->from[axis], width = (double)opening->to[axis] - from;
        if (width > 0) {
            double share = (at[axis] + 0.5 - 0.5 * fm_lbm_ways[way][axis] - from) / width;
            profile *= fmax(0, 6 * share * (1 - share));
        }
    }
    return profile;
}
