/* Changes to an obstacle that is drawn already. */
#include "jobs/lbm/boundary.h"
#include "jobs/lbm/scene/outline.h"

/* The level of the fluid cell on the far side of such a wall, or -1 if there is none. */
static float level_beyond(const fm_domain *domain, const int at[3])
{
    float beyond = -1;
    if (!domain->cuts.numbers || !domain->cuts.numbers[fm_cell_number(domain->size, at)] ||
        fm_is_solid(domain, at))
        return beyond;
    for (int way = 0; way < fm_way_count(domain); way++) {
        int source[3];
        float cut = fm_cut_at(domain, at, way);
        fm_find_source(domain, at, way, source);
        if (fm_is_axis_way(way) && cut > 0 && cut <= 0.5F && !fm_is_solid(domain, source))
            beyond = fmaxf(beyond, fm_level_at(domain, source));
    }
    return beyond;
}

bool fm_is_thin_part(const fm_domain *domain, const int at[3])
{
    return level_beyond(domain, at) >= 0;
}

/* Where a link only grazes a thick part, both of its ends are close to the surface. */
float fm_shown_level(const fm_domain *domain, const int at[3])
{
    float level = fm_level_at(domain, at), beyond = level_beyond(domain, at);
    return level == FM_SEALED ? -0.4F : beyond >= 0 && level + beyond > 0.5F ? level - 0.6F : level;
}

fm_status fm_seal_thin_parts(fm_domain *domain)
{
    bool *thin = calloc(fm_cell_count(domain), sizeof *thin), *next = thin;
    if (!thin)
        return FM_OUT_OF_MEMORY();
    fm_box all = fm_whole_box(domain);
    FM_EACH_CELL (at, all)
        *next++ = fm_is_thin_part(domain, at);
    for (size_t i = 0; i < fm_cell_count(domain); i++)
        domain->levels[i] = thin[i] ? FM_SEALED : domain->levels[i];
    free(thin);
    fm_cuts_free(&domain->cuts);
    return FM_OK;
}

void fm_make_staircase(fm_domain *domain)
{
    for (size_t i = 0; i < fm_cell_count(domain); i++)
        domain->levels[i] = domain->levels[i] < 0 ? -0.5F : 0.5F;
    for (size_t i = 0; i < domain->cuts.count; i++)
        for (int way = 0; way < FM_LBM_MOST_WAYS; way++)
            domain->cuts.fractions[i][way] = domain->cuts.fractions[i][way] > 0 ? 0.5F : 0;
}

void fm_paint_stroke(fm_domain *domain, const double from[2], const double to[2], double radius,
                     bool erases)
{
    fm_box near = { .end[2] = 1 };
    for (int axis = 0; axis < 2; axis++) {
        fm_stretch s = fm_cells_near(fmin(from[axis], to[axis]) - radius,
                                     fmax(from[axis], to[axis]) + radius, domain->size[axis]);
        near.first[axis] = s.first;
        near.end[axis] = s.end;
    }
    FM_EACH_CELL (at, near) {
        double outside = fm_distance_to_edge(at[0] + 0.5, at[1] + 0.5, from, to) - radius;
        float *level = &domain->levels[fm_cell_number(domain->size, at)];
        outside = fmax(outside, -FM_LBM_FAR);
        *level = erases ? fmaxf(*level, (float)-outside) : fminf(*level, (float)outside);
    }
}
