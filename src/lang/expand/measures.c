#include "lang/expand/measures.h"

static fm_axis_measures measure_axis(fm_graph *g, const char *name, const fm_layout *layout,
                                     int axis, size_t stride)
{
    static const char *const names[3][5] = { { "size_x", "run_x", "split_x" },
                                             { "size_y", "run_y", "split_y", "across_y", "up_y" },
                                             { "size_z", "run_z", "split_z", "across_z", "up_z" } };
    const char *const *what = names[axis];
    size_t length = layout->size[axis];
    bool is_split = axis == layout->split, goes_up = axis > layout->split;
    return (fm_axis_measures){
        length,
        fm_shape_number(g, what[0], name, length),
        fm_shape_number(g, what[1], name, is_split ? layout->run : length),
        fm_less(g, fm_int(g, 0), fm_shape_number(g, what[2], name, is_split)),
        axis == 0 ? fm_int(g, 1) : fm_shape_number(g, what[3], name, goes_up ? 0 : stride),
        axis == 0 ? fm_int(g, 0) : fm_shape_number(g, what[4], name, goes_up ? stride : 0),
        g->unit->strategy.fixes_shapes && (!is_split || layout->runs == 1),
        is_split && length > (size_t)g->unit->target->exact_range / 2 ? layout->run : 0
    };
}

fm_measures fm_measure_array(fm_graph *g, const char *name, const fm_form *form)
{
    const fm_layout *layout = &form->layout;
    fm_measures m = { layout,
                      form->ndim,
                      .flat = { layout->count, fm_shape_number(g, "count", name, layout->count),
                                .has_one_run = true },
                      fm_shape_number(g, "runs", name, layout->runs),
                      fm_shape_number(g, "width", name, (size_t)layout->width),
                      fm_shape_number(g, "last_width", name, (size_t)layout->last_width),
                      fm_shape_number(g, "block", name, fm_block_of(layout)) };
    size_t stride = 1;
    for (int axis = 0; axis < form->ndim; axis++) {
        m.axes[axis] = measure_axis(g, name, layout, axis, stride);
        stride = axis == layout->split ? layout->runs : stride * layout->size[axis];
    }
    return m;
}
