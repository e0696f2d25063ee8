#include "jobs/lbm/outlet.h"

/* An inlet's stream goes to the outlet that faces it, or else to all alike. */
static double share_of_inflow(const fm_domain *domain, int outlet)
{
    double flow = 0;
    int outlets = 0;
    for (int side = 0; side < FM_LBM_SIDES; side++)
        outlets += domain->sides[side].type == FM_LBM_OUTLET;
    for (int side = 0; side < FM_LBM_SIDES; side++)
        if (domain->sides[side ^ 1].type != FM_LBM_OUTLET)
            flow += fm_inflow(domain, side) / outlets;
    return flow + fm_inflow(domain, outlet ^ 1);
}

fm_outlet fm_plan_outlet(const fm_domain *domain, int side)
{
    enum {
        UPSTREAM = 2, /* cells; as far as sound goes while an update is in force, on average */
        SHORTEST = 8,
        MEMORY = 8 /* crossings by sound; with fewer, the lowest note rings */
    };
    fm_outlet outlet = { 0 };
    if (domain->sides[side].type != FM_LBM_OUTLET)
        return outlet;
    int axis = side / 2, length = domain->size[axis];
    bool drives = (side % 2 ? -1 : 1) * domain->force[axis] > 0, is_level = true;
    for (const fm_lbm_3d_side *other = domain->sides; other < domain->sides + FM_LBM_SIDES;
         other++) {
        if (other->type != FM_LBM_OUTLET)
            continue;
        drives |= other->pressure < domain->sides[side].pressure;
        is_level &= other->pressure == domain->sides[side].pressure;
    }
    outlet.backflow_price = drives ? 0 : 1.5;

    /* To absorb is to resist a change of speed, and a driven flow would take ages to get going. */
    if (!is_level || fm_is_driven(domain) || length < SHORTEST)
        return outlet;
    outlet.plane = fm_plane_box(domain, axis, side % 2 ? length - 1 - UPSTREAM : UPSTREAM);
    outlet.fluid_cells = (double)fm_fluid_cells_in(domain, outlet.plane);
    outlet.absorbs = outlet.fluid_cells > 0;
    outlet.speed = share_of_inflow(domain, side) / fmax(1, outlet.fluid_cells);
    outlet.ramp_steps = fmax((double)domain->ramp_steps, 4.0 * length); /* lest it send a shock */
    outlet.forgetting = FM_OUTLET_INTERVAL / (MEMORY * sqrt(3) * length);
    return outlet;
}

fm_sound fm_sound_at(const fm_outlet *outlet, int64_t steps)
{
    double u = fm_ramp_after(steps, outlet->ramp_steps) * outlet->speed;
    return (fm_sound){ sqrt(3) + 3 * u, sqrt(3) * u };
}
