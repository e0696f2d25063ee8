#include "jobs/lbm/scene/outline.h"

#include <string.h>

fm_status fm_outline_start(fm_outline *outline, fm_domain *domain)
{
    *outline = (fm_outline){ domain, { -HUGE_VAL, HUGE_VAL } };
    FM_TRY(fm_domain_add_levels(domain));
    return fm_shadow_start(&outline->shadow, domain->size[1], domain->size[2]);
}

/* Of the cells below a level, for shapes that have no centre of their own. */
static void offer_centroid(fm_outline *outline, float level)
{
    fm_box all = fm_whole_box(outline->domain);
    double sums[3] = { 0 }, count = 0;
    FM_EACH_CELL (at, all) {
        bool counts = outline->domain->levels[fm_cell_number(outline->domain->size, at)] < level;
        for (int axis = 0; axis < 3 && counts; axis++)
            sums[axis] += at[axis] + 0.5;
        count += counts;
    }
    if (count > 0)
        fm_outline_offer_centre(outline,
                                (double[]){ sums[0] / count, sums[1] / count, sums[2] / count });
}

/* Whether the tallest body stands on just one side that slips, which mirrors it. */
static bool is_half(const fm_outline *outline)
{
    const fm_domain *domain = outline->domain;
    for (int end = 0; end < 2; end++) {
        double reach = 0;
        for (int i = 0; i < domain->size[1] && reach > i - 0.001; i++) {
            const float *part = outline->shadow.rows[end ? domain->size[1] - 1 - i : i];
            reach += (end ? 1 - part[1] : part[0]) < 0.001F ? (double)(part[1] - part[0]) : 0;
        }
        if (domain->sides[FM_LBM_BOTTOM + end].type == FM_LBM_SLIP &&
            reach > fmax(0.5, outline->found.height - 0.01) && reach < domain->size[1])
            return true;
    }
    return false;
}

fm_obstacle fm_outline_finish(fm_outline *outline)
{
    if (outline->shadow.cover && outline->shadow.rows) {
        outline->found.height = fm_shadow_height(&outline->shadow);
        outline->found.frontal = outline->found.blocked = fm_shadow_area(&outline->shadow);
        outline->found.is_half = is_half(outline);
        /* A thin shape has no solid cell. */
        for (int level = 0; level <= 1 && !outline->has_centre; level++)
            offer_centroid(outline, (float)level);
    }
    fm_shadow_free(&outline->shadow);
    return outline->found;
}

void fm_outline_offer_centre(fm_outline *outline, const double centre[3])
{
    if (!outline->has_centre)
        memcpy(outline->found.centre, centre, sizeof outline->found.centre);
    outline->has_centre = true;
}

fm_stretch fm_cells_near(double from, double to, int count)
{
    return (fm_stretch){ (int)fmin(count, fmax(0, fmin(from, to) - FM_LBM_FAR)),
                         (int)fmin(count, fmax(0, fmax(from, to) + FM_LBM_FAR + 1)) };
}

void fm_lower_cell(fm_domain *domain, const int at[3], double level)
{
    float *kept = &domain->levels[fm_cell_number(domain->size, at)];
    *kept = fminf(*kept, (float)fmax(level, -FM_LBM_FAR));
}

void fm_outline_lower(fm_outline *outline, int x, int y, double level)
{
    const double *span = outline->span;
    for (int z = 0; z < outline->domain->size[2] && level < FM_LBM_FAR; z++) {
        double past_end = fmax(span[0] - z - 0.5, z + 0.5 - span[1]);
        fm_lower_cell(outline->domain, (int[]){ x, y, z },
                      fmax(level, fabs(past_end) < 1e-6 ? (double)FM_SEALED : past_end));
    }
}

void fm_outline_circle(fm_outline *outline, const double centre[2], double diameter)
{
    double radius = diameter / 2;
    const int *size = outline->domain->size;
    fm_stretch across = fm_cells_near(centre[0] - radius, centre[0] + radius, size[0]);
    fm_stretch up = fm_cells_near(centre[1] - radius, centre[1] + radius, size[1]);
    bool drawn = false;
    for (int y = up.first; y < up.end; y++) {
        for (int x = across.first; x < across.end; x++) {
            double level = hypot(x + 0.5 - centre[0], y + 0.5 - centre[1]) - radius;
            fm_outline_lower(outline, x, y, level);
            drawn |= level < 0;
        }
    }
    outline->found.lost |= !drawn;
    if (drawn)
        fm_shadow_box(&outline->shadow, centre[1] - radius, centre[1] + radius, outline->span);
}

fm_status fm_outline_mesh(fm_outline *outline, const fm_mesh *mesh)
{
    size_t cuts = outline->domain->cuts.count;
    if (!outline->only_measures)
        FM_TRY(fm_mesh_draw(mesh, outline->domain));
    outline->found.lost |= cuts == 0 && outline->domain->cuts.count == 0;
    fm_shadow_mesh(&outline->shadow, mesh);
    return FM_OK;
}

fm_status fm_outline_shares(fm_outline *outline, fm_span shares)
{
    fm_domain *domain = outline->domain;
    if (shares.bytes != fm_cell_count(domain) * sizeof(float))
        return FM_FAIL(FM_E_ARGUMENT, "the obstacle needs a float for each of %s cells",
                       fm_size_words(domain).text);
    const float *share = shares.data;
    fm_box all = fm_whole_box(domain);
    FM_EACH_CELL (at, all) {
        if (!(*share >= 0 && *share <= 1))
            return FM_FAIL(FM_E_ARGUMENT,
                           "the obstacle holds %g, and runs from 0 for fluid to 1 for solid",
                           (double)*share);
        fm_lower_cell(domain, at, 0.5 - (double)*share++);
        if (fm_is_solid(domain, at) && (at[0] == 0 || share[-2] <= 0.5F))
            fm_shadow_box(&outline->shadow, at[1], at[1] + 1, (double[]){ at[2], at[2] + 1 });
    }
    return FM_OK;
}
