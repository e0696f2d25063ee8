/* An edge is open if an odd number of triangles have it. Open edges that touch make up a hole. */
#include <string.h>

#include "jobs/lbm/body/mesh.h"

/* Corners are numbered 3 x their triangle + 0, 1 or 2. The tables hold such a number + 1. */
typedef struct mending {
    fm_mesh *mesh;
    size_t corners, slots;
    uint32_t *table;
    uint32_t *vertices; /* for each corner, the first that is at its place */
    uint32_t *leaders;  /* for each vertex, another of its hole; the last is its own */
} mending;

typedef struct hole {
    fm_bounds bounds;
    double sum[3], count;
    size_t triangle; /* the last that was seen to border it */
    bool is_real;    /* and not just the rim of one loose triangle */
} hole;

static const double *place_of(const fm_mesh *mesh, size_t corner)
{
    return mesh->triangles[corner / 3].corners[corner % 3];
}

static size_t next_corner(size_t corner)
{
    return corner - corner % 3 + (corner + 1) % 3;
}

static size_t first_slot(const mending *m, const void *key, size_t bytes)
{
    return (size_t)((fm_hash(FM_HASH_START, key, bytes) >> 16) % m->slots);
}

static bool is_at(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static void weld(mending *m)
{
    for (size_t corner = 0; corner < m->corners; corner++) {
        const double *p = place_of(m->mesh, corner);
        uint8_t key[sizeof(double[3])];
        memcpy(key, (double[]){ p[0] + 0.0, p[1] + 0.0, p[2] + 0.0 }, sizeof key); /* no -0 */
        size_t slot = first_slot(m, key, sizeof key);
        while (m->table[slot] && !is_at(place_of(m->mesh, m->table[slot] - 1), p))
            slot = (slot + 1) % m->slots;
        m->table[slot] = m->table[slot] ? m->table[slot] : (uint32_t)corner + 1;
        m->vertices[corner] = m->table[slot] - 1;
        m->leaders[corner] = (uint32_t)corner;
    }
}

static uint64_t edge_from(const mending *m, size_t corner)
{
    uint32_t a = m->vertices[corner], b = m->vertices[next_corner(corner)];
    return a == b ? 0 : (uint64_t)FM_MAX(a, b) << 32 | FM_MIN(a, b);
}

static fm_status find_open_edges(mending *m)
{
    const uint32_t even = 1U << 31;
    memset(m->table, 0, m->slots * sizeof *m->table);
    for (size_t corner = 0; corner < m->corners; corner++) {
        uint64_t edge = edge_from(m, corner);
        size_t slot = first_slot(m, &edge, sizeof edge);
        while (edge && m->table[slot] && edge_from(m, (m->table[slot] & ~even) - 1) != edge)
            slot = (slot + 1) % m->slots;
        if (edge)
            m->table[slot] = m->table[slot] ? m->table[slot] ^ even : (uint32_t)corner + 1;
    }
    fm_mesh *mesh = m->mesh;
    for (size_t slot = 0, room = 0; slot < m->slots; slot++) {
        if (!m->table[slot] || m->table[slot] & even)
            continue;
        size_t *edges = fm_grow(mesh->open_edges, mesh->open_edge_count + 1, &room, sizeof *edges);
        if (!edges)
            return FM_OUT_OF_MEMORY();
        mesh->open_edges = edges;
        edges[mesh->open_edge_count++] = m->table[slot] - 1;
    }
    return FM_OK;
}

static uint32_t leader_of(const mending *m, size_t corner)
{
    uint32_t vertex = m->vertices[corner];
    while (m->leaders[vertex] != vertex)
        vertex = m->leaders[vertex] = m->leaders[m->leaders[vertex]];
    return vertex;
}

/* Afterwards the table has each leader's hole + 1. */
static size_t number_holes(mending *m)
{
    const fm_mesh *mesh = m->mesh;
    uint32_t count = 0;
    memset(m->table, 0, m->corners * sizeof *m->table);
    for (size_t i = 0; i < mesh->open_edge_count; i++) {
        uint32_t other = leader_of(m, next_corner(mesh->open_edges[i]));
        m->leaders[leader_of(m, mesh->open_edges[i])] = other;
    }
    for (size_t i = 0; i < mesh->open_edge_count; i++) {
        uint32_t *number = &m->table[leader_of(m, mesh->open_edges[i])];
        *number = *number ? *number : ++count;
    }
    return count;
}

/* A crack has one rim that is a line, or two that are in one place. */
static bool is_crack(const hole *holes, size_t count, size_t index, double width)
{
    const size_t most_compared = 64;
    const fm_bounds *own = &holes[index].bounds;
    int wide_axes = 0;
    for (int axis = 0; axis < 3; axis++)
        wide_axes += own->high[axis] - own->low[axis] > width;
    bool has_twin = false;
    for (size_t i = 0; i < FM_MIN(count, most_compared) && !has_twin; i++) {
        has_twin = i != index;
        for (int axis = 0; axis < 3; axis++)
            has_twin &= fabs(holes[i].bounds.low[axis] - own->low[axis]) < width &&
                        fabs(holes[i].bounds.high[axis] - own->high[axis]) < width;
    }
    return wide_axes < 2 || has_twin;
}

/* A fan from its middle closes a hole. A large one may be meant, as the rim of a sail is. */
static fm_status close_holes(mending *m, hole *holes, size_t count)
{
    fm_mesh *mesh = m->mesh;
    double widest = 0.3 * fm_longest_side(fm_mesh_bounds(mesh));
    for (size_t i = 0; i < count; i++)
        holes[i].bounds = fm_no_bounds();
    for (size_t i = 0; i < 2 * mesh->open_edge_count; i++) {
        size_t corner = i % 2 ? next_corner(mesh->open_edges[i / 2]) : mesh->open_edges[i / 2];
        hole *h = &holes[m->table[leader_of(m, corner)] - 1];
        fm_bounds_add(&h->bounds, place_of(mesh, corner));
        for (int axis = 0; axis < 3; axis++)
            h->sum[axis] += place_of(mesh, corner)[axis];
        h->is_real |= h->count > 0 && h->triangle != corner / 3;
        h->triangle = corner / 3;
        h->count++;
    }
    for (size_t i = 0; i < count; i++) {
        bool is_small = fm_longest_side(holes[i].bounds) <= widest;
        mesh->holes_closed += holes[i].is_real && is_small;
        mesh->holes_left +=
            holes[i].is_real && !is_small && !is_crack(holes, count, i, widest / 100);
    }
    for (size_t i = 0; i < mesh->open_edge_count; i++) {
        size_t corner = mesh->open_edges[i];
        const hole *h = &holes[m->table[leader_of(m, corner)] - 1];
        fm_triangle blade = mesh->triangles[corner / 3];
        for (int axis = 0; axis < 3; axis++)
            blade.corners[(corner + 2) % 3][axis] = h->sum[axis] / h->count;
        if (h->is_real && fm_longest_side(h->bounds) <= widest)
            FM_TRY(fm_mesh_add(mesh, &blade));
    }
    return FM_OK;
}

static fm_status mend(mending *m)
{
    weld(m);
    FM_TRY(find_open_edges(m));
    size_t count = number_holes(m);
    hole *holes = calloc(count + 1, sizeof *holes);
    fm_status status = holes ? close_holes(m, holes, count) : FM_OUT_OF_MEMORY();
    free(holes);
    return status;
}

fm_status fm_mesh_mend(fm_mesh *mesh)
{
    if (mesh->count > 1 << 28)
        return FM_FAIL(FM_E_ARGUMENT, "a body may have at most 268 million triangles");
    size_t corners = 3 * mesh->count, slots = 2 * corners + 1;
    mending m = { mesh,
                  corners,
                  slots,
                  calloc(slots, sizeof *m.table),
                  calloc(corners + 1, sizeof *m.vertices),
                  calloc(corners + 1, sizeof *m.leaders) };
    fm_status status = m.table && m.vertices && m.leaders ? mend(&m) : FM_OUT_OF_MEMORY();
    free(m.table);
    free(m.vertices);
    free(m.leaders);
    return status;
}
