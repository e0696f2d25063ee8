#include "jobs/lbm/domain.h"

const char *const fm_side_names[] = { "left", "right", "bottom", "top", "back", "front", NULL };

/* clang-format off */
const int fm_lbm_ways[FM_LBM_MOST_WAYS][3] = {
    { 1, 0, 0 }, {  0,  1, 0 }, { -1,  0,  0 }, { 0, -1,  0 },
    { 1, 1, 0 }, { -1,  1, 0 }, { -1, -1,  0 }, { 1, -1,  0 },
    { 1, 0, 1 }, { -1,  0, 1 }, { -1,  0, -1 }, { 1,  0, -1 },
    { 0, 1, 1 }, {  0, -1, 1 }, {  0, -1, -1 }, { 0,  1, -1 },
    { 0, 0, 1 }, {  0,  0, -1 }
};
/* clang-format on */

double fm_way_weight(const fm_domain *domain, int way)
{
    return !fm_is_axis_way(way) ? 1.0 / 36 : fm_is_3d(domain) ? 1.0 / 18 : 1.0 / 9;
}

double fm_along_way(int way, const double vector[3])
{
    const int *e = fm_lbm_ways[way];
    return e[0] * vector[0] + e[1] * vector[1] + e[2] * vector[2];
}

/* As in glsl/lbm/collide.glsl. */
double fm_even_equilibrium(const fm_domain *domain, int way, double density, const double u[3])
{
    double along = fm_along_way(way, u), even = density + 4.5 * along * along;
    for (int axis = 0; axis < 3; axis++) {
        double across = !fm_is_axis_way(way) ? 0 : fm_is_3d(domain) ? 3 : 1.5;
        even -= (fm_lbm_ways[way][axis] ? 1.5 : across) * u[axis] * u[axis];
    }
    return fm_way_weight(domain, way) * even;
}

fm_box fm_whole_box(const fm_domain *domain)
{
    return (fm_box){ { 0 }, { domain->size[0], domain->size[1], domain->size[2] } };
}

fm_box fm_plane_box(const fm_domain *domain, int axis, int index)
{
    fm_box box = fm_whole_box(domain);
    box.first[axis] = index;
    box.end[axis] = index + 1;
    return box;
}

fm_box fm_side_box(const fm_domain *domain, int side)
{
    return fm_plane_box(domain, side / 2, side % 2 * (domain->size[side / 2] - 1));
}

size_t fm_fluid_cells_in(const fm_domain *domain, fm_box box)
{
    size_t count = 0;
    FM_EACH_CELL (at, box)
        count += !fm_is_solid(domain, at);
    return count;
}

float fm_cut_at(const fm_domain *domain, const int at[3], int way)
{
    const fm_cuts *cuts = &domain->cuts;
    uint32_t number = cuts->numbers ? cuts->numbers[fm_cell_number(domain->size, at)] : 0;
    return number ? cuts->fractions[number - 1][way] : 0;
}

bool fm_has_side(const fm_domain *domain, fm_lbm_side_type type)
{
    bool has = false;
    for (int side = 0; side < 2 * domain->dimensions; side++)
        has |= domain->sides[side].type == type;
    return has;
}

bool fm_has_moving_side(const fm_domain *domain)
{
    bool moves = false;
    for (int side = 0; side < FM_LBM_SIDES; side++)
        moves |= fm_length_of(domain->sides[side].velocity) > 0;
    return moves;
}

double fm_side_peak_speed(const fm_domain *domain, int side)
{
    double peak = fm_length_of(domain->sides[side].velocity);
    for (int axis = 0; axis < domain->dimensions && domain->sides[side].parabolic; axis++)
        if (axis != side / 2 && !(fm_is_3d(domain) && fm_is_periodic(domain, axis)))
            peak *= 1.5;
    return peak;
}

double fm_inflow(const fm_domain *domain, int side)
{
    double inward = (side % 2 ? -1 : 1) * domain->sides[side].velocity[side / 2];
    return inward == 0 ? 0 : inward * (double)fm_fluid_cells_in(domain, fm_side_box(domain, side));
}

bool fm_is_driven(const fm_domain *domain)
{
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    for (const fm_lbm_3d_side *side = domain->sides; side < domain->sides + FM_LBM_SIDES; side++) {
        lowest = side->type == FM_LBM_OUTLET ? fmin(lowest, side->pressure) : lowest;
        highest = side->type == FM_LBM_OUTLET ? fmax(highest, side->pressure) : highest;
    }
    return !fm_has_moving_side(domain) && (highest > lowest || fm_length_of(domain->force) > 0);
}

fm_message fm_size_words(const fm_domain *domain)
{
    fm_message words = { "" };
    for (int axis = 0; axis < domain->dimensions; axis++)
        fm_message_add(&words, "%s%d", axis ? "x" : "", domain->size[axis]);
    return words;
}

fm_status fm_domain_add_levels(fm_domain *domain)
{
    if (domain->levels)
        return FM_OK;
    domain->levels = malloc(fm_cell_count(domain) * sizeof *domain->levels);
    if (!domain->levels)
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < fm_cell_count(domain); i++)
        domain->levels[i] = FM_LBM_FAR;
    return FM_OK;
}

void fm_cuts_free(fm_cuts *cuts)
{
    free(cuts->numbers);
    free(cuts->fractions);
    *cuts = (fm_cuts){ 0 };
}

void fm_domain_free(fm_domain *domain)
{
    free(domain->levels);
    domain->levels = NULL;
    fm_cuts_free(&domain->cuts);
}
