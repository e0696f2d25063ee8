/* A polygon's levels are its signed distances, and its edges cut the links that they cross. */
#include "jobs/lbm/body/cut.h"
#include "jobs/lbm/scene/outline.h"

double fm_distance_to_edge(double x, double y, const double a[2], const double b[2])
{
    double dx = b[0] - a[0], dy = b[1] - a[1];
    double t = fmin(1, fmax(0, ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy + 1e-30)));
    return hypot(x - a[0] - t * dx, y - a[1] - t * dy);
}

/* Where the edge reaches this y, or else its nearer end. */
static double crossing(const double a[2], const double b[2], double y)
{
    return a[0] + fmin(1, fmax(0, (y - a[1]) / (b[1] - a[1] + 1e-30))) * (b[0] - a[0]);
}

typedef struct row_cell {
    double distance;
    bool flips; /* an odd number of edges lie between it and the cell to its left */
} row_cell;

/* A cell with its centre on the outline is solid, on whichever side the rest is. */
static bool draw_row(fm_outline *outline, const fm_polygon *polygon, int y, row_cell *row)
{
    const double centre = y + 0.5, tie = 2e-4; /* the cuts' corners are rounded by less */
    int width = outline->domain->size[0];
    for (int x = 0; x <= width; x++)
        row[x] = (row_cell){ FM_LBM_FAR, false };
    for (size_t i = 0; i < polygon->count; i++) {
        const double *a = polygon->points[i], *b = polygon->points[(i + 1) % polygon->count];
        if (centre + FM_LBM_FAR < fmin(a[1], b[1]) || centre - FM_LBM_FAR > fmax(a[1], b[1]))
            continue;
        fm_stretch near = fm_cells_near(crossing(a, b, centre - FM_LBM_FAR),
                                        crossing(a, b, centre + FM_LBM_FAR), width);
        if (a[1] == b[1])
            near = fm_cells_near(a[0], b[0], width);
        for (int x = near.first; x < near.end; x++)
            row[x].distance = fmin(row[x].distance, fm_distance_to_edge(x + 0.5, centre, a, b));
        if ((a[1] <= centre) != (b[1] <= centre))
            row[(int)fmin(width, fmax(0, crossing(a, b, centre) + 0.5))].flips ^= true;
    }
    bool inside = false, drawn = false;
    for (int x = 0; x < width; x++) {
        inside ^= row[x].flips;
        bool is_tie = row[x].distance < tie;
        fm_outline_lower(outline, x, y,
                         is_tie   ? (double)FM_SEALED
                         : inside ? -row[x].distance
                                  : row[x].distance);
        outline->found.close_calls += is_tie;
        drawn |= inside || is_tie;
    }
    return drawn;
}

typedef struct cutting {
    fm_outline *outline;
    bool has_cut;
} cutting;

static fm_status cut_link(void *user, const fm_crossing *crossing)
{
    cutting *c = user;
    const fm_domain *domain = c->outline->domain;
    int next[3];
    bool is_within = true;
    for (int axis = 0; axis < 3; axis++) {
        next[axis] = crossing->at[axis] + fm_lbm_ways[crossing->way][axis];
        is_within &= FM_MIN(crossing->at[axis], next[axis]) >= 0 &&
                     FM_MAX(crossing->at[axis], next[axis]) < domain->size[axis];
    }
    c->has_cut |= is_within;
    c->outline->found.close_calls += is_within && fm_is_axis_way(crossing->way) &&
                                     !fm_is_solid(domain, crossing->at) &&
                                     !fm_is_solid(domain, next);
    return fm_add_cut(c->outline->domain, crossing);
}

/* Each edge is a wall of two triangles, as deep as the span. */
static fm_status cut_links(cutting *c, const fm_polygon *polygon)
{
    const fm_outline *outline = c->outline;
    double back = fmax(-2, outline->span[0]),
           front = fmin(outline->domain->size[2] + 2, outline->span[1]);
    for (size_t i = 0; i < 2 * polygon->count; i++) {
        const double *a = polygon->points[(i / 2 + i % 2) % polygon->count];
        const double *b = polygon->points[(i / 2 + 1 - i % 2) % polygon->count];
        double z = i % 2 ? front : back;
        const fm_triangle half = {
            { { a[0], a[1], back }, { a[0], a[1], front }, { b[0], b[1], z } }
        };
        FM_TRY(fm_each_crossing(outline->domain, &half, cut_link, c));
    }
    return FM_OK;
}

fm_status fm_outline_polygon(fm_outline *outline, const fm_polygon *polygon)
{
    double bottom = HUGE_VAL, top = -HUGE_VAL;
    for (size_t i = 0; i < polygon->count; i++) {
        bottom = fmin(bottom, polygon->points[i][1]);
        top = fmax(top, polygon->points[i][1]);
    }
    row_cell *row = calloc((size_t)outline->domain->size[0] + 1, sizeof *row);
    if (!row)
        return FM_OUT_OF_MEMORY();
    cutting c = { outline };
    fm_stretch rows = fm_cells_near(bottom, top, outline->domain->size[1]);
    for (int y = rows.first; y < rows.end; y++)
        c.has_cut |= draw_row(outline, polygon, y, row);
    free(row);
    FM_TRY(cut_links(&c, polygon));
    outline->found.lost |= !c.has_cut;
    if (c.has_cut)
        fm_shadow_box(&outline->shadow, bottom, top, outline->span);
    return FM_OK;
}
