/* A few rectangles that cover the texels of a tile that have a rule. */
#include "base/buffer.h"
#include "jobs/lbm/lattice.h"

enum {
    STRIP = 2, /* texels; a GPU shades no less than 2 x 2 */
    PATCH = 4, /* and llvmpipe no less than 4 x 4 */
    MOST_PATCH_RUNS = 48
};

/* It extends one of those from `first` on, if that lies right below and matches. */
static fm_status add_rect(fm_rects *rects, size_t first, fm_rect rect)
{
    for (fm_rect *old = rects->items + first; rects->items && old < rects->items + rects->count;
         old++) {
        if (old->x == rect.x && old->width == rect.width && old->y + old->height == rect.y) {
            old->height += rect.height;
            return FM_OK;
        }
    }
    fm_rect *items = fm_grow(rects->items, rects->count + 1, &rects->room, sizeof rect);
    if (!items)
        return FM_OUT_OF_MEMORY();
    rects->items = items;
    items[rects->count++] = rect;
    return FM_OK;
}

static fm_status append(fm_rects *rects, fm_rect rect)
{
    return rect.width > 0 && rect.height > 0
               ? add_rect(rects, rects->count - (rects->count > 0), rect)
               : FM_OK;
}

static fm_rect intersect(fm_rect a, fm_rect b)
{
    int x = FM_MAX(a.x, b.x), y = FM_MAX(a.y, b.y);
    return (fm_rect){ x, y, FM_MIN(a.x + a.width, b.x + b.width) - x,
                      FM_MIN(a.y + a.height, b.y + b.height) - y };
}

typedef struct marking {
    bool *marks;
    int width, height;
} marking;

static bool is_marked(const marking *m, int x, int y)
{
    return m->marks[(size_t)y * (size_t)m->width + (size_t)x];
}

/* Each mark then stands for twice as many texels each way. */
static void coarsen(marking *m)
{
    int width = FM_DIVIDE_UP(m->width, 2);
    for (int i = 0; i < m->width * m->height; i++) {
        bool marked = m->marks[i];
        m->marks[i] = false;
        m->marks[i / m->width / 2 * width + i % m->width / 2] |= marked;
    }
    *m = (marking){ m->marks, width, FM_DIVIDE_UP(m->height, 2) };
}

static fm_status cover_runs(const marking *m, int size, fm_rect within, fm_rects *edges,
                            size_t first)
{
    edges->count = first;
    for (int y = 0; y < m->height && edges->count <= first + MOST_PATCH_RUNS; y++) {
        for (int x = 0, length = 0; x <= m->width; x++) {
            bool marked = x < m->width && is_marked(m, x, y);
            fm_rect run = { (x - length) * size, y * size, length * size, size };
            if (!marked && length > 0)
                FM_TRY(add_rect(edges, first, intersect(run, within)));
            length = marked ? length + 1 : 0;
        }
    }
    return FM_OK;
}

/* The smallest patches that take only a few draws. */
static fm_status cover_patches(marking m, fm_rect within, fm_rects *edges)
{
    for (int i = 0; i < m.width * m.height; i++) {
        fm_rect texel = intersect((fm_rect){ i % m.width, i / m.width, 1, 1 }, within);
        m.marks[i] &= texel.width > 0 && texel.height > 0;
    }
    size_t first = edges->count;
    for (int size = 2; size <= PATCH || edges->count > first + MOST_PATCH_RUNS; size *= 2) {
        coarsen(&m);
        if (size >= PATCH)
            FM_TRY(cover_runs(&m, size, within, edges, first));
    }
    return FM_OK;
}

static fm_rect bounds_of_marks(const marking *m, fm_rect within)
{
    int left = m->width, right = 0, bottom = m->height, top = 0;
    for (int y = within.y; y < within.y + within.height; y++) {
        for (int x = within.x; x < within.x + within.width; x++) {
            if (!is_marked(m, x, y))
                continue;
            left = FM_MIN(left, x);
            right = FM_MAX(right, x + 1);
            bottom = FM_MIN(bottom, y);
            top = y + 1;
        }
    }
    return (fm_rect){ left, bottom, right - left, top - bottom };
}

static bool touches(const fm_lbm *lbm, const fm_lbm_tile *tile, int side)
{
    return !fm_is_empty_box(fm_common_box(tile->cells, fm_side_box(&lbm->domain, side)));
}

/* From the bottom up, so that a slice's top row and the next one's bottom row take one draw. */
static fm_status cover_slice(const fm_lbm *lbm, fm_lbm_tile *tile, marking m, int z)
{
    fm_rect all = { tile->bulk.x,
                    tile->place.own.y + (z - tile->cells.first[2]) * tile->place.pitch,
                    tile->bulk.width, tile->place.own.height };
    if (fm_is_3d(&lbm->domain) && (z == 0 || z == lbm->domain.size[2] - 1))
        return append(&tile->edges, all);
    int below = touches(lbm, tile, FM_LBM_BOTTOM),
        above = FM_MIN(touches(lbm, tile, FM_LBM_TOP), all.height - below);
    fm_rect inner = { all.x, all.y + below, all.width, all.height - below - above };
    FM_TRY(append(&tile->edges, (fm_rect){ all.x, all.y, all.width, below }));
    FM_TRY(fm_is_3d(&lbm->domain) ? append(&tile->edges, bounds_of_marks(&m, inner))
                                  : cover_patches(m, inner, &tile->edges));
    return append(&tile->edges, (fm_rect){ all.x, inner.y + inner.height, all.width, above });
}

fm_status fm_lbm_find_edges(const fm_lbm *lbm, fm_lbm_tile *tile, bool *marks)
{
    fm_rects *edges = &tile->edges;
    fm_rect all = tile->place.own;
    all.height += (tile->place.cells[2].count - 1) * tile->place.pitch;
    int left = FM_MIN(all.width, STRIP * touches(lbm, tile, FM_LBM_LEFT));
    int right = FM_MIN(all.width - left, STRIP * touches(lbm, tile, FM_LBM_RIGHT));
    tile->bulk = (fm_rect){ all.x + left, all.y, all.width - left - right, all.height };
    edges->count = 0;
    FM_TRY(append(edges, (fm_rect){ all.x, all.y, left, all.height }));
    FM_TRY(append(edges, (fm_rect){ all.x + all.width - right, all.y, right, all.height }));
    marking m = { marks, tile->place.planes->width, tile->place.planes->height };
    for (int z = tile->cells.first[2]; z < tile->cells.end[2]; z++)
        FM_TRY(cover_slice(lbm, tile, m, z));

    double covered = 0;
    for (size_t i = 0; i < edges->count; i++)
        covered += edges->items[i].width * edges->items[i].height;
    if (covered < 0.6 * all.width * all.height)
        return FM_OK;
    /* Drawing the bulk as well would cost more than it saves. */
    tile->bulk.width = 0;
    edges->count = 0;
    return append(edges, all);
}
