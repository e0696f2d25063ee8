#include "base/layout.h"

#include <stdio.h>
#include <string.h>

fm_shape_text fm_format_shape(int ndim, const size_t *shape)
{
    fm_shape_text out = { "(" };
    for (int axis = 0; axis < ndim; axis++)
        snprintf(out.text + strlen(out.text), sizeof out.text / 3, "%zu%s", shape[axis],
                 axis + 1 < ndim ? ", "
                 : ndim == 1     ? ",)"
                                 : ")");
    return out;
}

/* Chips shade and store blocks of texels, so a thin texture wastes both time and memory. */
static bool rows_suit_a_texture(size_t rows, size_t columns, size_t side)
{
    enum {
        THINNEST = 8,
        TOO_FEW_TO_MATTER = 256
    };
    bool is_thin = FM_MIN(rows, columns) < THINNEST && rows * columns > TOO_FEW_TO_MATTER;
    return columns <= side && !is_thin && (rows <= side || columns >= side / 4);
}

/* Aims at a square. Returns the elements in one step of the split axis. */
static size_t choose_split(fm_layout *layout)
{
    size_t width = 4, step = 1;
    while (width < (size_t)layout->side && width * width < layout->count)
        width *= 2;
    while (step * layout->size[layout->split] <= width)
        step *= layout->size[layout->split++];

    size_t length = layout->size[layout->split];
    layout->run = width / step;
    if (step * length < layout->count) {
        /* Every block has a short run, so even them out until little is wasted. */
        layout->run = FM_DIVIDE_UP(length, FM_DIVIDE_UP(length, layout->run));
        while (FM_ROUND_UP(length, layout->run) > length + length / 20)
            layout->run--;
    }
    return step;
}

fm_layout fm_lay_out(int ndim, const size_t *shape, int side)
{
    fm_layout layout = { { 1, 1, 1 }, 1, .runs = 1, .side = side };
    for (int axis = 0; axis < ndim; axis++)
        layout.count *= layout.size[axis] = shape[ndim - 1 - axis];
    if (layout.count == 0)
        return layout;

    size_t step = 1;
    layout.run = layout.size[0];
    if (!rows_suit_a_texture(layout.count / layout.size[0], layout.size[0], (size_t)side))
        step = choose_split(&layout);
    if (layout.run == 1 && layout.split > 0) { /* the same as one run of the axis before */
        layout.run = layout.size[--layout.split];
        step /= layout.run;
    }
    size_t length = layout.size[layout.split];
    layout.runs = FM_DIVIDE_UP(length, layout.run);
    layout.width = (int)(layout.run * step);
    layout.last_width = (int)((length - (layout.runs - 1) * layout.run) * step);
    layout.height = layout.count / (length * step) * layout.runs;
    layout.tile_count = FM_DIVIDE_UP(layout.height, (size_t)side);
    return layout;
}
