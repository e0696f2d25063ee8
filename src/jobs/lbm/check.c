/* Refusing a description that makes no sense, before the device is troubled with it. */
#include <math.h>
#include <stdlib.h>

#include "jobs/lbm/geometry.h"

fm_status fm_lbm_check_size(double width, double height)
{
    if (fmin(width, height) >= FM_LBM_SHORTEST_SIDE && fmax(width, height) <= FM_LBM_LONGEST_SIDE &&
        width * height <= FM_LBM_MOST_CELLS)
        return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT,
                   "a grid of %.6gx%.6g cells will not do: each side takes %d to %d, and the whole "
                   "at most %d million",
                   width, height, FM_LBM_SHORTEST_SIDE, FM_LBM_LONGEST_SIDE,
                   FM_LBM_MOST_CELLS / 1000000);
}

static const char *side_problem(const fm_lbm_desc *desc, int index)
{
    const double speed_of_sound = sqrt(1.0 / 3);
    const fm_lbm_side *side = &desc->sides[index];
    double speed = hypot(side->velocity[0], side->velocity[1]) * (side->parabolic ? 1.5 : 1);
    if ((unsigned)side->type > FM_LBM_PERIODIC)
        return "has an unknown type";
    if (side->type == FM_LBM_PERIODIC && desc->sides[index ^ 1].type != FM_LBM_PERIODIC)
        return "is periodic, so the opposite side must be too";
    if (!(speed < speed_of_sound))
        return "must move slower than the lattice's speed of sound, 0.577";
    if (speed > 0 && side->type > FM_LBM_INLET)
        return "has a velocity, which only a wall or an inlet takes";
    if (side->type == FM_LBM_WALL && side->velocity[index / 2] != 0)
        return "is a wall, which can only slide along itself; make it an inlet";
    if (side->parabolic && side->type != FM_LBM_INLET)
        return "has a profile, which only an inlet takes";
    if (!(fabs(side->pressure) < 1))
        return "needs a pressure between -1 and 1 in lattice units";
    if (side->pressure != 0 && side->type != FM_LBM_OUTLET)
        return "has a pressure, which only an outlet takes";
    return NULL;
}

typedef struct flood {
    const fm_lbm_desc *desc;
    bool *seen;
    int32_t *waiting;
    size_t waiting_count;
} flood;

static void reach(flood *f, int x, int y)
{
    const fm_lbm_desc *desc = f->desc;
    x = fm_lbm_is_periodic(desc, 0) ? (x + desc->width) % desc->width : x;
    y = fm_lbm_is_periodic(desc, 1) ? (y + desc->height) % desc->height : y;
    if (x < 0 || y < 0 || x >= desc->width || y >= desc->height || f->seen[y * desc->width + x] ||
        fm_lbm_is_solid(desc, x, y))
        return;
    f->seen[y * desc->width + x] = true;
    f->waiting[f->waiting_count++] = y * desc->width + x;
}

/* The fluid does not compress, so what enters a connected part of it must be able to leave. */
static bool part_can_drain(flood *f, int first_x, int first_y, bool *inlet_is_open)
{
    double net_inflow = 0, turnover = 0;
    bool has_outlet = false;
    for (reach(f, first_x, first_y); f->waiting_count > 0;) {
        int cell = f->waiting[--f->waiting_count], x = cell % f->desc->width,
            y = cell / f->desc->width;
        fm_lbm_rule rule;
        bool has_rule = fm_lbm_find_rule(f->desc, x, y, &rule);
        for (int way = 0; has_rule && way < FM_LBM_WAYS; way++) {
            has_outlet |= rule.wall[way] < 0;
            /* A sliding wall pushes only along diagonals, and brings no fluid in. */
            if (way < 4 && rule.wall[way] > 0) {
                net_inflow += (double)rule.push[way];
                turnover += fabs((double)rule.push[way]);
            }
        }
        for (int way = 0; way < 4; way++)
            reach(f, x + fm_lbm_ways[way][0], y + fm_lbm_ways[way][1]);
    }
    *inlet_is_open |= turnover > 0;
    return has_outlet || fabs(net_inflow) <= 1e-5 * turnover;
}

static fm_status check_drainage(const fm_lbm_desc *desc)
{
    bool has_inflow = false, has_outlet = false, drains = true, inlet_is_open = false;
    for (int side = 0; side < 4; side++) {
        has_inflow |= desc->sides[side].velocity[side / 2] != 0;
        has_outlet |= desc->sides[side].type == FM_LBM_OUTLET;
    }
    if (!has_inflow || (has_outlet && !desc->obstacle.data))
        return FM_OK;
    size_t cells = (size_t)desc->width * (size_t)desc->height;
    flood f = { desc, calloc(cells, sizeof *f.seen), malloc(cells * sizeof *f.waiting), 0 };
    bool allocated = f.seen && f.waiting;
    for (int y = 0; allocated && y < desc->height; y++)
        for (int x = 0; x < desc->width; x++)
            drains &= part_can_drain(&f, x, y, &inlet_is_open);
    free(f.seen);
    free(f.waiting);
    if (!allocated)
        return FM_OUT_OF_MEMORY();
    if (drains && inlet_is_open)
        return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT, "%s",
                   !inlet_is_open ? "the obstacle covers the whole inlet"
                   : has_outlet   ? "the obstacle blocks every way from an inlet to an outlet"
                                  : "fluid comes in at an inlet, and no outlet lets it leave");
}

static fm_status check_obstacle(const fm_lbm_desc *desc)
{
    size_t cells = (size_t)desc->width * (size_t)desc->height, solid = 0;
    const float *levels = desc->obstacle.data;
    if (!levels && !desc->obstacle.bytes)
        return FM_OK;
    if (!levels || desc->obstacle.bytes != cells * sizeof(float))
        return FM_FAIL(FM_E_ARGUMENT, "the obstacle needs %zu floats, one for each cell", cells);
    for (size_t i = 0; i < cells; i++) {
        if (!isfinite(levels[i]))
            return FM_FAIL(FM_E_ARGUMENT, "the obstacle's number %zu is not finite", i);
        solid += levels[i] < 0;
    }
    return solid < cells ? FM_OK : FM_FAIL(FM_E_ARGUMENT, "the obstacle leaves no fluid");
}

fm_status fm_lbm_check_desc(const fm_lbm_desc *desc)
{
    FM_TRY(fm_lbm_check_size(desc->width, desc->height));
    const char *problem =
        !(desc->viscosity >= 1e-7 && desc->viscosity <= 1000) ? "viscosity must be 1e-7 to 1000"
        : !(hypot(desc->force[0], desc->force[1]) < 0.1)      ? "force must be less than 0.1"
        : !(desc->smagorinsky >= 0 && desc->smagorinsky <= 1) ? "smagorinsky must be 0 to 1"
        : (unsigned)desc->collision > FM_LBM_TRT              ? "collision is not one that exists"
        : desc->ramp_steps < 0                                ? "ramp_steps cannot be negative"
                                                              : NULL;
    if (problem)
        return FM_FAIL(FM_E_ARGUMENT, "in lattice units, %s", problem);
    for (int side = 0; side < 4; side++)
        if ((problem = side_problem(desc, side)) != NULL)
            return FM_FAIL(FM_E_ARGUMENT, "the %s side %s", fm_side_names[side], problem);
    FM_TRY(check_obstacle(desc));
    return check_drainage(desc);
}
