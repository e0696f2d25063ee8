/* A plane of cells, of any size, in as many textures as it needs. A job chooses what a cell holds
 * and how large a tile should be, and never meets the device's limit itself.
 *
 * Tiles are cut and joined axis by axis, so a volume would add a third cut and nothing else. */
#ifndef FM_DEVICE_GRID_H
#define FM_DEVICE_GRID_H

#include "device/pass.h"

/* Consecutive cells along an axis. */
typedef struct fm_range {
    size_t first;
    int count;
} fm_range;

/* An axis in `count` pieces of `each` cells, the last perhaps fewer. */
typedef struct fm_cut {
    size_t length, count;
    int each;
} fm_cut;

static inline fm_cut fm_cut_up(size_t length, int each)
{
    return (fm_cut){ length, FM_DIVIDE_UP(length, (size_t)each), each };
}

static inline fm_range fm_piece(fm_cut cut, size_t index)
{
    size_t first = index * (size_t)cut.each;
    return (fm_range){ first, (int)FM_MIN((size_t)cut.each, cut.length - first) };
}

typedef struct fm_grid_desc {
    size_t size[2];    /* in cells */
    int planes;        /* textures in a tile; 0 means 1 */
    int channels;      /* 1 or 4 */
    int last_channels; /* if the last plane has fewer */
    fm_storage storage;
    int block;      /* cells along a texel's side; 0 means 1 */
    int largest[2]; /* texels along a tile's side, if less than the device allows */
    /* Along an axis that is cut, tiles are of even size, with a border of one texel. */
    bool has_halo, is_periodic[2];
    /* Cells count row by row, and every `period`-th row ends `gap` cells early. */
    size_t period;
    int gap;
} fm_grid_desc;

typedef struct fm_grid {
    fm_grid_desc desc;
    fm_cut cuts[2];
    int halo[2];
    size_t tile_count;    /* row by row */
    fm_texture *textures; /* each tile's planes in turn */
} fm_grid;

typedef struct fm_tile {
    fm_range cells[2];
    fm_rect own; /* those cells' texels; any others are the halo */
    fm_texture *planes;
} fm_tile;

/* A power of two, so a smaller aligned block never straddles two tiles. */
int fm_tile_side(const fm_device *device);

/* The contents start undefined. Call `free` even if `new` fails; with no device, once that is
 * closed. */
fm_status fm_grid_new(fm_device *device, fm_grid *grid, fm_grid_desc desc);
void fm_grid_free(fm_device *device, fm_grid *grid);
fm_status fm_grid_clear(fm_device *device, const fm_grid *grid);

fm_tile fm_grid_tile(const fm_grid *grid, size_t index);
static inline size_t fm_grid_tile_at(const fm_grid *grid, size_t x, size_t y)
{
    return y / (size_t)grid->cuts[1].each * grid->cuts[0].count + x / (size_t)grid->cuts[0].each;
}
static inline void fm_grid_swap(fm_grid *one, fm_grid *other)
{
    fm_grid held = *one;
    *one = *other;
    *other = held;
}

/* The number of a row's first cell, and the row that holds a cell. */
size_t fm_grid_row_start(const fm_grid *grid, size_t row);
size_t fm_grid_row_of(const fm_grid *grid, size_t cell);

/* Some cells of one plane, by their numbers, where a texel is one cell. */
fm_status fm_grid_write(fm_device *device, const fm_grid *grid, int plane, size_t first,
                        size_t count, const void *values);
fm_status fm_grid_read(fm_device *device, const fm_grid *grid, int plane, size_t first,
                       size_t count, void *values);

/* Fills each tile's halo from its neighbours. */
fm_status fm_halo_compile(fm_device *device, const fm_grid_desc *desc, fm_program **program);
fm_status fm_grid_exchange(fm_device *device, const fm_grid *grid);

#endif
