/* Which cells are inside a mesh. The fluid is poured in from outside, and the surface stops it. So
 * it does not matter which way triangles face, or how parts overlap. */
#include "jobs/lbm/body/cut.h"

enum {
    BLOCKED = 1,     /* for each axis: the link to the next cell is cut */
    SHADED = 1 << 3, /* for each side: looking out through it, the cell sees more of the mesh */
    ON_SURFACE = 1 << 9,
    NEAR_CRACK = 1 << 10,
    FLUID = 1 << 11
};

/* The part of the grid around the mesh. */
typedef struct pool {
    fm_domain *domain;
    fm_box box;
    int size[3];
    uint16_t *flags;
    float *distances; /* from the planes of the triangles that cut the cell's links; 0 if none */
    uint32_t *waiting;
    size_t waiting_count;
} pool;

static bool find_cell(const pool *p, const int at[3], size_t *cell)
{
    int within[3];
    for (int axis = 0; axis < 3; axis++) {
        within[axis] = at[axis] - p->box.first[axis];
        if (within[axis] < 0 || within[axis] >= p->size[axis])
            return false;
    }
    *cell = fm_cell_number(p->size, within);
    return true;
}

static void flag(const pool *p, const int at[3], int flags)
{
    size_t cell;
    if (find_cell(p, at, &cell))
        p->flags[cell] |= (uint16_t)flags;
}

static fm_status note_crossing(void *user, const fm_crossing *c)
{
    const pool *p = user;
    int at[3];
    size_t cell;
    for (int end = 0; end < 2; end++) {
        float distance = (float)(c->slant * fabs(end - c->fraction));
        for (int axis = 0; axis < 3; axis++)
            at[axis] = c->at[axis] + end * fm_lbm_ways[c->way][axis];
        if (find_cell(p, at, &cell) && (p->distances[cell] == 0 || distance < p->distances[cell]))
            p->distances[cell] = distance;
    }
    if (c->fraction == 0)
        flag(p, c->at, ON_SURFACE);
    if (fm_is_axis_way(c->way)) {
        int axis = FM_MIN(c->way, 2), first = p->box.first[axis], last = p->box.end[axis] - 1;
        flag(p, c->at, BLOCKED << axis);
        at[axis] = c->at[axis] < first ? first : last;
        if (c->at[axis] < first || c->at[axis] >= last)
            flag(p, at, SHADED << (2 * axis + (c->at[axis] >= first)));
    }
    return fm_add_cut(p->domain, c);
}

static void mark_crack(const pool *p, const double from[3], const double to[3])
{
    double first = 0, last = 1, along[3];
    for (int axis = 0; axis < 3; axis++) {
        along[axis] = to[axis] - from[axis];
        double a = (p->box.first[axis] - 1 - from[axis]) / (along[axis] + 1e-30),
               b = (p->box.end[axis] + 1 - from[axis]) / (along[axis] + 1e-30);
        first = fmax(first, fmin(a, b));
        last = fmin(last, fmax(a, b));
    }
    int steps = first > last ? -1 : (int)ceil(fmin(1e6, 2 * (last - first) * fm_length_of(along)));
    for (int step = 0; step <= steps; step++) {
        int at[3];
        double share = first + (last - first) * step / FM_MAX(1, steps);
        for (int corner = 0; corner < 8; corner++) {
            for (int axis = 0; axis < 3; axis++)
                at[axis] = (int)fmin(1e6, fmax(-9, floor(from[axis] + share * along[axis] - 0.5))) +
                           (corner >> axis & 1);
            flag(p, at, NEAR_CRACK);
        }
    }
}

static void wet(pool *p, size_t cell)
{
    if (p->flags[cell] & (FLUID | ON_SURFACE))
        return;
    p->flags[cell] |= FLUID;
    p->waiting[p->waiting_count++] = (uint32_t)cell;
}

/* Fluid may get into a cell near a crack, but not on from there, since that could be the inside. */
static void spread_from(pool *p, size_t cell)
{
    size_t apart = 1;
    for (int axis = 0; axis < 3; apart *= (size_t)p->size[axis++]) {
        int place = (int)(cell / apart) % p->size[axis];
        for (int ahead = 0; ahead < 2; ahead++) {
            size_t next = ahead ? cell + apart : cell - apart;
            if (place != (ahead ? p->size[axis] - 1 : 0) &&
                !(p->flags[FM_MIN(cell, next)] & BLOCKED << axis) &&
                !(p->flags[cell] & NEAR_CRACK & ~p->flags[next]))
                wet(p, next);
        }
    }
}

static void pour(pool *p)
{
    size_t cell = 0;
    FM_EACH_CELL (at, p->box) {
        for (int side = 0; side < FM_LBM_SIDES; side++)
            if (at[side / 2] == (side % 2 ? p->box.end[side / 2] - 1 : p->box.first[side / 2]) &&
                !(p->flags[cell] & SHADED << side))
                wet(p, cell);
        cell++;
    }
    while (p->waiting_count > 0)
        spread_from(p, p->waiting[--p->waiting_count]);
}

static fm_status fill(pool *p, const fm_mesh *mesh)
{
    for (size_t i = 0; i < mesh->count; i++)
        FM_TRY(fm_each_crossing(p->domain, &mesh->triangles[i], note_crossing, p));
    for (size_t i = 0; i < mesh->open_edge_count; i++) {
        const fm_triangle *owner = &mesh->triangles[mesh->open_edges[i] / 3];
        mark_crack(p, owner->corners[mesh->open_edges[i] % 3],
                   owner->corners[(mesh->open_edges[i] + 1) % 3]);
    }
    pour(p);
    size_t cell = 0;
    FM_EACH_CELL (at, p->box) {
        float *level = &p->domain->levels[fm_cell_number(p->domain->size, at)];
        float distance = p->flags[cell] & ON_SURFACE ? 1e-4F
                         : p->distances[cell] > 0    ? p->distances[cell]
                                                     : FM_LBM_FAR;
        *level = fminf(*level, p->flags[cell++] & FLUID ? distance : -distance);
    }
    return FM_OK;
}

fm_status fm_mesh_draw(const fm_mesh *mesh, fm_domain *domain)
{
    enum {
        MARGIN = 3 /* so that the outermost cells are clear of any crack */
    };
    FM_TRY(fm_domain_add_levels(domain));
    fm_bounds bounds = fm_mesh_bounds(mesh);
    pool p = { domain };
    size_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        p.box.first[axis] = (int)fmin(domain->size[axis], fmax(0, bounds.low[axis] - MARGIN));
        p.box.end[axis] = (int)fmin(domain->size[axis], fmax(0, bounds.high[axis] + MARGIN + 1));
        p.size[axis] = FM_MAX(0, p.box.end[axis] - p.box.first[axis]);
        cells *= (size_t)p.size[axis];
    }
    if (cells == 0)
        return FM_OK;
    p.flags = calloc(cells, sizeof *p.flags);
    p.distances = calloc(cells, sizeof *p.distances);
    p.waiting = malloc(cells * sizeof *p.waiting);
    fm_status status = p.flags && p.distances && p.waiting ? fill(&p, mesh) : FM_OUT_OF_MEMORY();
    free(p.flags);
    free(p.distances);
    free(p.waiting);
    return status;
}
