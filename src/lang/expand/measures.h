/* An array's layout as nodes; see base/layout.h. Each axis is treated as if it might be the split
 * one. With fixed shapes these are constants, and most of the arithmetic on them folds away. */
#ifndef FM_LANG_EXPAND_MEASURES_H
#define FM_LANG_EXPAND_MEASURES_H

#include "lang/graph/graph.h"

/* A place on an axis, as high x run + low. Both parts are exact, however long the axis. */
typedef struct fm_position {
    fm_node *high, *low;
} fm_position;

typedef struct fm_axis_measures {
    size_t length;
    fm_node *size, *run, *is_split;
    fm_node *across, *up; /* the cells in a step of the low part. One of the high part is a row */
    bool has_one_run;     /* whatever the launch */
    size_t long_run;      /* its run, if an int cannot hold a place twice as far; or else 0 */
} fm_axis_measures;

typedef struct fm_measures {
    const fm_layout *layout;
    int ndim;
    fm_axis_measures axes[3], flat; /* the latter for the array as a vector */
    fm_node *runs, *width, *last_width, *block;
} fm_measures;

fm_measures fm_measure_array(fm_graph *g, const char *name, const fm_form *form);

#endif
