/* Refusing a domain that makes no sense, before the device is troubled with it. */
#include "jobs/lbm/boundary.h"

static fm_status refuse_size(const double size[3])
{
    fm_error_set("a grid of %.6gx%.6g", size[0], size[1]);
    if (size[2] != 0)
        fm_error_append("x%.6g", size[2]);
    fm_error_append(
        " cells will not do: each side takes %d to %d, and the whole at most %d million",
        FM_LBM_SHORTEST_SIDE, FM_LBM_LONGEST_SIDE, FM_LBM_MOST_CELLS / 1000000);
    return FM_E_ARGUMENT;
}

fm_status fm_domain_set_size(fm_domain *domain, const double size[3])
{
    domain->dimensions = size[2] != 0 ? 3 : 2;
    domain->size[2] = 1;
    for (int axis = 0; axis < domain->dimensions; axis++) {
        if (!(size[axis] >= FM_LBM_SHORTEST_SIDE && size[axis] <= FM_LBM_LONGEST_SIDE))
            return refuse_size(size);
        domain->size[axis] = (int)size[axis];
    }
    return FM_OK;
}

fm_status fm_check_cell_count(const fm_domain *domain)
{
    const int *size = domain->size;
    return (double)size[0] * size[1] * size[2] <= FM_LBM_MOST_CELLS
               ? FM_OK
               : refuse_size((double[]){ size[0], size[1], fm_is_3d(domain) ? size[2] : 0 });
}

static const char *side_problem(const fm_domain *domain, int index)
{
    const double speed_of_sound = sqrt(1.0 / 3);
    const fm_lbm_3d_side *side = &domain->sides[index];
    double speed = fm_side_peak_speed(domain, index);
    if (!fm_is_3d(domain) &&
        (side->velocity[2] != 0 || (index >= FM_LBM_BACK && (side->type || speed != 0))))
        return "needs a grid in three dimensions";
    if ((unsigned)side->type > FM_LBM_SLIP)
        return "has an unknown type";
    if (side->type == FM_LBM_PERIODIC && domain->sides[index ^ 1].type != FM_LBM_PERIODIC)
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
    fm_boundary boundary;
    bool *seen;
    uint32_t *waiting;
    size_t waiting_count;
    bool inlet_is_open;
} flood;

static void reach(flood *f, const int at[3])
{
    size_t cell = fm_cell_number(f->boundary.domain->size, at);
    if (f->seen[cell] || fm_is_solid(f->boundary.domain, at))
        return;
    f->seen[cell] = true;
    f->waiting[f->waiting_count++] = (uint32_t)cell;
}

/* The fluid does not compress, so what enters a connected part of it must be able to leave. */
static bool part_can_drain(flood *f, const int first[3])
{
    const fm_domain *domain = f->boundary.domain;
    double net_inflow = 0, turnover = 0;
    bool has_outlet = false;
    for (reach(f, first); f->waiting_count > 0;) {
        int cell = (int)f->waiting[--f->waiting_count], row = cell / domain->size[0], next[3];
        const int at[3] = { cell % domain->size[0], row % domain->size[1], row / domain->size[1] };
        fm_rule rule;
        bool has_rule = fm_find_rule(&f->boundary, at, &rule);
        has_outlet |= has_rule && rule.has_outlet;
        for (int way = 0; way < fm_way_count(domain); way++) {
            if (has_rule ? rule.wall[way] == 0 : fm_is_axis_way(way)) {
                fm_find_source(domain, at, way, next);
                reach(f, next);
            } else if (has_rule && fm_is_axis_way(way)) {
                /* A sliding wall pushes only along diagonals, and brings no fluid in. */
                net_inflow += (double)rule.push[way];
                turnover += fabs((double)rule.push[way]);
            }
        }
    }
    f->inlet_is_open |= turnover > 0;
    return has_outlet || fabs(net_inflow) <= 1e-5 * turnover;
}

static fm_status flood_all(flood *f, const fm_domain *domain)
{
    FM_TRY(fm_boundary_start(&f->boundary, domain));
    if (!f->seen || !f->waiting)
        return FM_OUT_OF_MEMORY();
    bool drains = true;
    fm_box all = fm_whole_box(domain);
    FM_EACH_CELL (at, all)
        drains &= part_can_drain(f, at);
    if (drains && f->inlet_is_open)
        return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT, "%s",
                   !f->inlet_is_open ? "the obstacle covers the whole inlet"
                   : fm_has_side(domain, FM_LBM_OUTLET)
                       ? "the obstacle blocks every way from an inlet to an outlet"
                       : "fluid comes in at an inlet, and no outlet lets it leave");
}

static fm_status check_drainage(const fm_domain *domain)
{
    bool has_inflow = false;
    for (int side = 0; side < FM_LBM_SIDES; side++)
        has_inflow |= domain->sides[side].velocity[side / 2] != 0;
    if (!has_inflow || (fm_has_side(domain, FM_LBM_OUTLET) && !domain->levels))
        return FM_OK;
    flood f = { .seen = calloc(fm_cell_count(domain), sizeof *f.seen),
                .waiting = malloc(fm_cell_count(domain) * sizeof *f.waiting) };
    fm_status status = flood_all(&f, domain);
    fm_boundary_end(&f.boundary);
    free(f.seen);
    free(f.waiting);
    return status;
}

fm_status fm_check_domain(const fm_domain *domain)
{
    const char *problem =
        !(domain->viscosity >= 1e-7 && domain->viscosity <= 1000) ? "viscosity must be 1e-7 to 1000"
        : !(fm_length_of(domain->force) < 0.1)                    ? "force must be less than 0.1"
        : !fm_is_3d(domain) && domain->force[2] != 0 ? "a force along z needs three dimensions"
        : !(domain->smagorinsky >= 0 && domain->smagorinsky <= 1) ? "smagorinsky must be 0 to 1"
        : (unsigned)domain->collision > FM_LBM_TRT ? "collision is not one that exists"
        : domain->ramp_steps < 0                   ? "ramp_steps cannot be negative"
                                                   : NULL;
    if (problem)
        return FM_FAIL(FM_E_ARGUMENT, "in lattice units, %s", problem);
    for (int side = 0; side < FM_LBM_SIDES; side++)
        if ((problem = side_problem(domain, side)) != NULL)
            return FM_FAIL(FM_E_ARGUMENT, "the %s side %s", fm_side_names[side], problem);
    if (domain->levels && fm_fluid_cells_in(domain, fm_whole_box(domain)) == 0)
        return FM_FAIL(FM_E_ARGUMENT, "the obstacle leaves no fluid");
    return check_drainage(domain);
}
