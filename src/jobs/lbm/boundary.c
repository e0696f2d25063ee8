#include "jobs/lbm/boundary.h"

#include <string.h>

static bool is_on_a_side(const fm_domain *domain, const int at[3])
{
    bool on_side = false;
    for (int axis = 0; axis < domain->dimensions; axis++)
        on_side |= at[axis] < 1 || at[axis] > domain->size[axis] - 2;
    return on_side;
}

int fm_find_source(const fm_domain *domain, const int at[3], int way, int source[3])
{
    int e[3], mirrored = 0;
    for (int axis = 0; axis < 3; axis++) {
        int length = domain->size[axis], step = fm_lbm_ways[way][axis];
        source[axis] = at[axis] - step;
        e[axis] = step;
        if (source[axis] >= 0 && source[axis] < length)
            continue;
        fm_lbm_side_type type = domain->sides[2 * axis + (step < 0)].type;
        source[axis] = type == FM_LBM_PERIODIC ? source[axis] + step * length : at[axis];
        e[axis] = type == FM_LBM_SLIP ? -step : step;
        mirrored |= type == FM_LBM_SLIP;
    }
    for (way = mirrored ? 0 : way; mirrored && memcmp(fm_lbm_ways[way], e, sizeof e) != 0;)
        way++;
    return way;
}

static void mark_obstacle(const fm_domain *domain, bool *near)
{
    fm_box all = fm_whole_box(domain);
    FM_EACH_CELL (at, all) {
        size_t cell = fm_cell_number(domain->size, at);
        near[cell] |=
            domain->levels[cell] < 0 || (domain->cuts.numbers && domain->cuts.numbers[cell]);
        for (int way = 0; domain->levels[cell] < 0 && way < fm_way_count(domain); way++) {
            int source[3];
            fm_find_source(domain, at, way, source);
            near[fm_cell_number(domain->size, source)] = true;
        }
    }
}

fm_status fm_boundary_start(fm_boundary *boundary, const fm_domain *domain)
{
    *boundary = (fm_boundary){ domain };
    for (int side = 0; side < 2 * domain->dimensions; side++)
        if (domain->sides[side].parabolic)
            FM_TRY(fm_find_openings(boundary, side));
    if (!domain->levels)
        return FM_OK;
    boundary->near_obstacle = calloc(fm_cell_count(domain), sizeof(bool));
    if (!boundary->near_obstacle)
        return FM_OUT_OF_MEMORY();
    mark_obstacle(domain, boundary->near_obstacle);
    return FM_OK;
}

void fm_boundary_end(fm_boundary *boundary)
{
    free(boundary->near_obstacle);
    for (int side = 0; side < FM_LBM_SIDES; side++)
        free(boundary->openings[side]);
}

/* The sides that a way crosses. */
typedef struct crossing {
    int closed[2], closed_count; /* walls and inlets */
    bool any, outlet;
    double pressure;
} crossing;

static crossing cross_sides(const fm_domain *domain, const int at[3], int way)
{
    crossing c = { { 0 } };
    for (int axis = 0; axis < domain->dimensions; axis++) {
        int from = at[axis] - fm_lbm_ways[way][axis], side = 2 * axis + (from > 0);
        if (from >= 0 && from < domain->size[axis])
            continue;
        if (domain->sides[side].type <= FM_LBM_INLET)
            c.closed[c.closed_count++] = side;
        c.any = true;
        c.outlet |= domain->sides[side].type == FM_LBM_OUTLET;
        c.pressure += domain->sides[side].pressure;
    }
    return c;
}

/* Where two sides meet at different velocities, the corner is at rest. Moving it with a cavity's
 * lid would make the error five times larger. */
static double speed_of_side(const fm_boundary *boundary, crossing c, const int at[3], int way)
{
    const fm_lbm_3d_side *one = &boundary->domain->sides[c.closed[0]],
                         *other = &boundary->domain->sides[c.closed[c.closed_count - 1]];
    bool agree = one == other || (!one->parabolic && !other->parabolic);
    for (int axis = 0; axis < 3; axis++)
        agree &= one->velocity[axis] == other->velocity[axis];
    double profile = !agree           ? 0
                     : one->parabolic ? fm_inlet_profile(boundary, c.closed[0], at, way)
                                      : 1;
    return profile * fm_along_way(way, one->velocity);
}

/* Over a side, each half of a link is known only to the cell at its end. */
static float find_cut(const fm_domain *domain, const int at[3], int way, crossing c,
                      const int source[3], int source_way)
{
    float cut = fm_cut_at(domain, at, way);
    if (!c.any || (cut > 0 && cut <= 0.5F))
        return cut;
    float other = c.outlet ? 0 : fm_cut_at(domain, source, fm_opposite_way(source_way));
    return other > 0 && other <= 0.5F ? fminf(1 - other, cut > 0 ? cut : 1) : 0;
}

/* Cells that touch at a corner, as along a thin slanting line, let nothing between them. */
static bool is_pinched(const fm_domain *domain, const int at[3], const int source[3])
{
    int solid = 0;
    for (int axis = 0; axis < 3; axis++) {
        int beside[3] = { at[0], at[1], at[2] };
        beside[axis] = source[axis];
        solid += fm_is_solid(domain, beside);
    }
    return solid == 2;
}

static float find_obstacle(const fm_domain *domain, const int at[3], int way, crossing c)
{
    const float nearest_wall = 0.01F; /* at 0, it would read as open */
    int source[3], source_way = fm_find_source(domain, at, way, source);
    float cut = find_cut(domain, at, way, c, source, source_way);
    float here = fm_level_at(domain, at), there = fm_level_at(domain, source);
    if (cut > 0 || there < 0)
        return fmaxf(nearest_wall, cut > 0 ? cut : here / (here - there));
    return is_pinched(domain, at, source) ? 0.5F : 0;
}

bool fm_find_rule(const fm_boundary *boundary, const int at[3], fm_rule *rule)
{
    const fm_domain *domain = boundary->domain;
    if (!is_on_a_side(domain, at) &&
        !(domain->levels && boundary->near_obstacle[fm_cell_number(domain->size, at)]))
        return false;
    *rule = (fm_rule){ { 0 } };
    bool solid = at[0] >= domain->size[0] || at[1] >= domain->size[1] || fm_is_solid(domain, at);
    bool is_known[FM_LBM_MOST_WAYS] = { false };
    for (int way = 0; way < fm_way_count(domain); way++) {
        rule->wall[way] = -0.5F; /* walled in, a solid cell stays still */
        if (solid)
            continue;
        crossing c = cross_sides(domain, at, way);
        if (c.closed_count == 0)
            rule->wall[way] = domain->levels ? find_obstacle(domain, at, way, c) : 0;
        double push = c.closed_count         ? speed_of_side(boundary, c, at, way)
                      : rule->wall[way] == 0 ? c.pressure
                                             : 0;
        rule->push[way] = (float)(6 * fm_way_weight(domain, way) * push) + 0.0F;
        rule->has_outlet |= c.outlet && rule->wall[way] == 0;
        is_known[way] = !c.outlet && rule->wall[way] == 0;
    }
    /* Interpolating takes the population that comes from the other side. */
    for (int way = 0; way < fm_way_count(domain); way++)
        if (rule->wall[way] > 0 && !is_known[fm_opposite_way(way)])
            rule->wall[way] = 0.5F;
    return true;
}
