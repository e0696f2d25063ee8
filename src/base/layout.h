/* Where an array's elements lie in a plane of cells, in C order. It is no wider than
 * `side`, and its grid has tiles of that many rows.
 *
 * Axes count from the fastest. Those before the `split` axis lie along a row of cells, and those
 * after it choose the row. The split axis itself is broken into `runs` rows of `run` steps. So a
 * plain matrix has one run, a long vector wraps, and the rows of a narrow matrix lie side by side.
 */
#ifndef FM_BASE_LAYOUT_H
#define FM_BASE_LAYOUT_H

#include "base/error.h"

typedef struct fm_layout {
    size_t size[3], count; /* 1 for the axes that it lacks */
    int split;
    size_t run, runs;
    int width, last_width; /* the last run of each may be short */
    size_t height, tile_count;
    int side;
} fm_layout;

/* `shape` is in NumPy's order. The width of a vector with several runs is a power of two. */
fm_layout fm_lay_out(int ndim, const size_t *shape, int side);

/* As NumPy prints it: (3, 4). */
typedef struct fm_shape_text {
    char text[72];
} fm_shape_text;
fm_shape_text fm_format_shape(int ndim, const size_t *shape);

static inline bool fm_is_plain(const fm_layout *layout)
{
    return layout->split == 0 && layout->runs == 1;
}

/* The elements in all the runs of the split axis together. */
static inline size_t fm_block_of(const fm_layout *layout)
{
    return (layout->runs - 1) * (size_t)layout->width + (size_t)layout->last_width;
}

/* Whether a short run comes before other elements. */
static inline bool fm_has_gaps(const fm_layout *layout)
{
    return layout->last_width < layout->width && layout->height > layout->runs;
}

static inline int fm_row_length(const fm_layout *layout, size_t row)
{
    return (row + 1) % layout->runs ? layout->width : layout->last_width;
}

/* The flat index of a row's first element. */
static inline size_t fm_row_start(const fm_layout *layout, size_t row)
{
    return row / layout->runs * fm_block_of(layout) + row % layout->runs * (size_t)layout->width;
}

#endif
