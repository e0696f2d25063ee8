#include "jobs/lbm/geometry.h"

#include <math.h>

const char *const fm_side_names[] = { "left", "right", "bottom", "top", NULL };

const int fm_lbm_ways[FM_LBM_WAYS][2] = { { 1, 0 }, { 0, 1 },  { -1, 0 },  { 0, -1 },
                                          { 1, 1 }, { -1, 1 }, { -1, -1 }, { 1, -1 } };

static float level_at(const fm_lbm_desc *desc, int x, int y)
{
    const float *levels = desc->obstacle.data;
    return levels ? levels[(size_t)y * (size_t)desc->width + (size_t)x] : 1;
}

bool fm_lbm_is_solid(const fm_lbm_desc *desc, int x, int y)
{
    return level_at(desc, x, y) < 0;
}

static bool is_in_open_fluid(const fm_lbm_desc *desc, int x, int y)
{
    if (x < 1 || y < 1 || x > desc->width - 2 || y > desc->height - 2)
        return false;
    bool open = true;
    for (int i = 0; desc->obstacle.data && i < 9; i++)
        open &= !fm_lbm_is_solid(desc, x + i % 3 - 1, y + i / 3 - 1);
    return open;
}

/* Wraps a coordinate where the axis is periodic, or else gives the side that it has crossed. */
static const fm_lbm_side *cross(const fm_lbm_desc *desc, int axis, int *coordinate)
{
    int length = axis ? desc->height : desc->width;
    if (fm_lbm_is_periodic(desc, axis))
        *coordinate = (*coordinate + length) % length;
    if (*coordinate >= 0 && *coordinate < length)
        return NULL;
    return &desc->sides[2 * axis + (*coordinate > 0)];
}

/* Where two sides meet at different velocities, the corner is at rest. Moving it with a cavity's
 * lid would make the error five times larger. */
static const fm_lbm_side *corner_of(const fm_lbm_side *one, const fm_lbm_side *other)
{
    static const fm_lbm_side at_rest = { FM_LBM_WALL };
    if (one->type == FM_LBM_OUTLET || other->type == FM_LBM_OUTLET)
        return one->type == FM_LBM_OUTLET ? other : one;
    bool agree = one->velocity[0] == other->velocity[0] && one->velocity[1] == other->velocity[1] &&
                 !one->parabolic && !other->parabolic;
    return agree ? one : &at_rest;
}

static void meet_side(const fm_lbm_desc *desc, const fm_lbm_side *side, int x, int y, int way,
                      fm_lbm_rule *rule)
{
    const int *e = fm_lbm_ways[way];
    if (side->type == FM_LBM_OUTLET) {
        rule->wall[way] = FM_LBM_FROM_OUTLET;
        rule->push[way] = (float)(6 * fm_lbm_weight(way) * side->pressure);
        return;
    }
    double profile = 1;
    if (side->parabolic) {
        double along = side - desc->sides < FM_LBM_BOTTOM ? (y + 0.5 - 0.5 * e[1]) / desc->height
                                                          : (x + 0.5 - 0.5 * e[0]) / desc->width;
        profile = 6 * along * (1 - along);
    }
    rule->wall[way] = 0.5F;
    rule->push[way] = (float)(6 * fm_lbm_weight(way) * profile *
                              (e[0] * side->velocity[0] + e[1] * side->velocity[1]));
}

static void follow_way(const fm_lbm_desc *desc, int x, int y, int way, fm_lbm_rule *rule)
{
    const float nearest_wall = 0.01F; /* at 0, it would read as open */
    int from_x = x - fm_lbm_ways[way][0], from_y = y - fm_lbm_ways[way][1];
    const fm_lbm_side *one = cross(desc, 0, &from_x), *other = cross(desc, 1, &from_y);
    if (one || other) {
        meet_side(desc, one && other ? corner_of(one, other) : one ? one : other, x, y, way, rule);
    } else if (fm_lbm_is_solid(desc, from_x, from_y)) {
        float here = level_at(desc, x, y), there = level_at(desc, from_x, from_y);
        rule->wall[way] = fmaxf(nearest_wall, here / (here - there));
        rule->on_obstacle[way] = 1;
    } else if (fm_lbm_is_solid(desc, from_x, y) && fm_lbm_is_solid(desc, x, from_y)) {
        /* Cells that touch at a corner, as along a thin slanting line, let nothing between them. */
        rule->wall[way] = 0.5F;
        rule->on_obstacle[way] = 1;
    }
}

bool fm_lbm_find_rule(const fm_lbm_desc *desc, int x, int y, fm_lbm_rule *rule)
{
    if (is_in_open_fluid(desc, x, y))
        return false;
    *rule = (fm_lbm_rule){ { 0 } };
    bool solid = x >= desc->width || y >= desc->height || fm_lbm_is_solid(desc, x, y);
    for (int way = 0; way < FM_LBM_WAYS; way++) {
        if (solid)
            rule->wall[way] = 0.5F; /* walled in, it stays still */
        else
            follow_way(desc, x, y, way, rule);
    }
    /* Interpolating takes the population from the other side, so that way must be open. */
    for (int way = 0; way < FM_LBM_WAYS; way++)
        if (rule->wall[way] > 0 && rule->wall[fm_lbm_opposite(way)] != FM_LBM_OPEN)
            rule->wall[way] = 0.5F;
    return true;
}
