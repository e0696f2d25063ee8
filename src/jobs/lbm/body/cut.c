/* Seen along one of the lattice's directions, its links are the whole-numbered points of a plane.
 * So a triangle's crossings are found as its pixels would be. */
#include "jobs/lbm/body/cut.h"

#include <string.h>

bool fm_triangle_span(double points[3][2], double v, double span[2])
{
    span[0] = HUGE_VAL;
    span[1] = -HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        const double *a = points[i], *b = points[(i + 1) % 3];
        if (v < FM_MIN(a[1], b[1]) || v > FM_MAX(a[1], b[1]))
            continue;
        double u = a[1] == b[1] ? a[0] : a[0] + (v - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
        span[0] = FM_MIN(span[0], u);
        span[1] = FM_MAX(span[1], u);
    }
    return span[0] <= span[1];
}

/* A triangle whose corners are measured from the first cell's centre. */
typedef struct facet {
    fm_triangle shape;
    double normal[3];
    fm_crossing_visitor visit;
    void *user;
} facet;

/* The line through `start`, which is on the plane where axis `lead` is 0. */
static fm_status cross_line(const facet *f, int way, int lead, const int start[3], int length)
{
    double rise = fm_along_way(way, f->normal), height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += f->normal[axis] * (f->shape.corners[0][axis] - start[axis]);
    double steps = height / rise, sign = fm_lbm_ways[way][lead];
    steps = sign * fmin(length + 1, fmax(-2, sign * steps));
    steps = fabs(steps - round(steps)) < 1e-7 ? round(steps) : steps;
    fm_crossing c = { { 0 }, way, steps - floor(steps), fabs(rise) / fm_length_of(f->normal) };
    for (int axis = 0; axis < 3; axis++)
        c.at[axis] = start[axis] + (int)floor(steps) * fm_lbm_ways[way][axis];
    return f->visit(f->user, &c);
}

static fm_status cross_lines(const fm_domain *domain, const facet *f, int way)
{
    const double slack = 1e-8;
    const int *e = fm_lbm_ways[way], lead = e[0] ? 0 : e[1] ? 1 : 2;
    const int across[] = { (lead + 1) % 3, (lead + 2) % 3 };
    double seen[3][2], low[2], high[2], span[2];
    for (int i = 0; i < 2; i++) {
        for (int corner = 0; corner < 3; corner++) {
            const double *p = f->shape.corners[corner];
            seen[corner][i] = p[across[i]] - e[across[i]] * e[lead] * p[lead];
        }
        int reach = e[across[i]] ? domain->size[lead] + 1 : 0;
        low[i] = FM_MAX(-reach, ceil(FM_MIN(seen[0][i], FM_MIN(seen[1][i], seen[2][i]))));
        high[i] = FM_MIN(domain->size[across[i]] - 1 + reach,
                         floor(FM_MAX(seen[0][i], FM_MAX(seen[1][i], seen[2][i]))));
        if (low[i] > high[i])
            return FM_OK;
    }
    int start[3] = { 0 }, *u = &start[across[0]], *v = &start[across[1]];
    for (*v = (int)low[1]; *v <= high[1]; ++*v) {
        if (!fm_triangle_span(seen, *v, span) || span[0] - slack > high[0])
            continue;
        for (*u = (int)fmax(low[0], ceil(span[0] - slack)); *u <= fmin(high[0], span[1] + slack);
             ++*u)
            FM_TRY(cross_line(f, way, lead, start, domain->size[lead]));
    }
    return FM_OK;
}

fm_status fm_each_crossing(const fm_domain *domain, const fm_triangle *triangle,
                           fm_crossing_visitor visit, void *user)
{
    /* Rounded to this, a face that was meant to lie on cells' centres does, and sums are exact. */
    const double grain = 4096;
    facet f = { .visit = visit, user };
    for (int i = 0; i < 9; i++)
        f.shape.corners[i / 3][i % 3] = rint(grain * triangle->corners[i / 3][i % 3]) / grain - 0.5;
    fm_triangle_normal(&f.shape, f.normal);
    for (int way = 0; way < fm_way_count(domain); way++)
        if (way < fm_opposite_way(way) && fm_along_way(way, f.normal) != 0)
            FM_TRY(cross_lines(domain, &f, way));
    return FM_OK;
}

/* To the cell so many steps along the link, for what arrives by `way`. */
static fm_status tell(fm_domain *domain, const fm_crossing *c, int steps, int way, double fraction)
{
    fm_cuts *cuts = &domain->cuts;
    int at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = c->at[axis] + steps * fm_lbm_ways[c->way][axis];
        if (at[axis] < 0 || at[axis] >= domain->size[axis])
            return FM_OK;
    }
    if (!cuts->numbers && !(cuts->numbers = calloc(fm_cell_count(domain), sizeof *cuts->numbers)))
        return FM_OUT_OF_MEMORY();
    uint32_t *number = &cuts->numbers[fm_cell_number(domain->size, at)];
    if (!*number) {
        void *more =
            fm_grow(cuts->fractions, cuts->count + 1, &cuts->room, sizeof *cuts->fractions);
        if (!more)
            return FM_OUT_OF_MEMORY();
        cuts->fractions = more;
        memset(cuts->fractions[cuts->count], 0, sizeof *cuts->fractions);
        *number = (uint32_t)++cuts->count;
    }
    float *kept = &cuts->fractions[*number - 1][way];
    *kept = *kept > 0 ? fminf(*kept, (float)fraction) : (float)fraction;
    return FM_OK;
}

/* A cell with its centre on the surface is solid, and a whole step from the cell behind it. */
fm_status fm_add_cut(fm_domain *domain, const fm_crossing *c)
{
    bool on_centre = c->fraction == 0;
    FM_TRY(tell(domain, c, -on_centre, fm_opposite_way(c->way), on_centre ? 1 : c->fraction));
    return tell(domain, c, 1, c->way, 1 - c->fraction);
}
