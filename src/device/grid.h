/* A plane or a volume of cells, of any size, in as many textures as it needs. A job chooses what a
 * cell holds and how large a tile should be, and never meets the device's limit itself.
 *
 * A volume's tile stacks its slices one above the other, so every neighbour is a fixed step away.
 */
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
    bool has_halo, is_periodic[3];
    /* Cells count row by row, and every `period`-th row ends `gap` cells early. */
    size_t period;
    int gap;
    size_t depth; /* of a volume, which has a halo and a spare; 0 for a plane */
    /* One more tile, for a pass to draw the next state of each into. All are then of one size. */
    bool has_spare;
} fm_grid_desc;

typedef struct fm_grid {
    fm_grid_desc desc;
    fm_cut cuts[3];
    int halo[3];
    size_t tile_count;    /* row by row, and then layer by layer */
    fm_texture *textures; /* each tile's planes in turn, and then the spare's */
} fm_grid;

typedef struct fm_tile {
    fm_range cells[3];
    fm_rect own; /* those cells' texels, in the first slice; any others are the halo */
    fm_texture *planes;
    int pitch; /* the rows from one slice to the next */
} fm_tile;

/* A power of two, so a smaller aligned block never straddles two tiles. */
int fm_tile_side(const fm_device *device);

/* How a grid would be cut, and the bytes that it would take. It allocates nothing. */
fm_grid fm_grid_plan(const fm_device *device, fm_grid_desc desc);
double fm_grid_bytes(const fm_device *device, const fm_grid *plan);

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
static inline fm_texture *fm_grid_spare(const fm_grid *grid)
{
    return &grid->textures[grid->tile_count * (size_t)grid->desc.planes];
}
/* The spare becomes that tile, whose old textures become the spare. */
void fm_grid_take_spare(const fm_grid *grid, size_t index);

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
fm_status fm_halo_compile(fm_device *device, const fm_grid_desc *desc);
fm_status fm_grid_exchange(fm_device *device, const fm_grid *grid);

#endif
