/* A sphere cuts links as a mesh does. Its levels alone would shrink it, and miss the links that it
 * only grazes. */
#include "jobs/lbm/body/cut.h"
#include "jobs/lbm/scene/outline.h"

/* Nearer than this, a cell's centre is on the surface, and so solid. */
static const double tie = 1e-6;

/* Solves |from_centre + t e| = radius for the link's share t. */
static fm_status cut_link(fm_domain *domain, fm_crossing link, const double from_centre[3],
                          double radius)
{
    double length_squared = fm_is_axis_way(link.way) ? 1 : 2, distance = fm_length_of(from_centre);
    double middle = -fm_along_way(link.way, from_centre) / length_squared;
    double half_squared =
        middle * middle - (distance - radius) * (distance + radius) / length_squared;
    for (int end = -1; end <= 1 && half_squared > tie; end += 2) {
        double t = middle + end * sqrt(half_squared);
        link.fraction = fabs(t - round(t)) < tie / 2 ? round(t) : t;
        if (link.fraction >= 0 && link.fraction < 1)
            FM_TRY(fm_add_cut(domain, &link));
    }
    return FM_OK;
}

/* The box takes in the cells just outside the grid, whose links lead into it. */
static fm_status cut_links(fm_domain *domain, fm_box near, const double centre[3], double radius)
{
    for (int axis = 0; axis < 3; axis++) {
        near.first[axis]--;
        near.end[axis]++;
    }
    FM_EACH_CELL (at, near) {
        const double from_centre[] = { at[0] + 0.5 - centre[0], at[1] + 0.5 - centre[1],
                                       at[2] + 0.5 - centre[2] };
        if (fabs(fm_length_of(from_centre) - radius) > FM_LBM_FAR)
            continue;
        for (int way = 0; way < fm_way_count(domain); way++)
            if (way < fm_opposite_way(way))
                FM_TRY(cut_link(domain, (fm_crossing){ { at[0], at[1], at[2] }, way }, from_centre,
                                radius));
    }
    return FM_OK;
}

fm_status fm_outline_sphere(fm_outline *outline, const double centre[3], double diameter)
{
    double radius = diameter / 2;
    fm_box near;
    for (int axis = 0; axis < 3; axis++) {
        fm_stretch s = fm_cells_near(centre[axis] - radius, centre[axis] + radius,
                                     outline->domain->size[axis]);
        near.first[axis] = s.first;
        near.end[axis] = s.end;
    }
    bool drawn = false;
    FM_EACH_CELL (at, near) {
        double level = fm_length_of((double[]){ at[0] + 0.5 - centre[0], at[1] + 0.5 - centre[1],
                                                at[2] + 0.5 - centre[2] }) -
                       radius;
        fm_lower_cell(outline->domain, at, fabs(level) < tie ? -tie : level);
        drawn |= level < tie;
    }
    outline->found.lost |= !drawn;
    if (!drawn)
        return FM_OK;
    fm_shadow_disc(&outline->shadow, centre[1], centre[2], radius);
    return cut_links(outline->domain, near, centre, radius);
}
