/* Shapes, and views: linear maps from a position to an element's number in C order. */
#ifndef FM_ARRAY_TENSOR_VIEW_H
#define FM_ARRAY_TENSOR_VIEW_H

#include <fragmill/tensor.h>

#include "base/error.h"

typedef struct fm_shape {
    int ndim;
    int64_t size[FM_MAX_AXES];
} fm_shape;

typedef struct fm_view {
    fm_shape shape;
    int64_t stride[FM_MAX_AXES], offset;
} fm_view;

/* A view in the coordinates of what lies under it. */
typedef struct fm_walk {
    int64_t first[FM_MAX_AXES];
    int64_t step[FM_MAX_AXES][FM_MAX_AXES]; /* for each axis of the view */
} fm_walk;

int64_t fm_count_of(const fm_shape *shape);
bool fm_shapes_agree(const fm_shape *one, const fm_shape *other);
fm_message fm_shape_words(const fm_shape *shape);

static inline fm_shape fm_vector_shape(int64_t length)
{
    return (fm_shape){ 1, { length } };
}

static inline fm_shape fm_resized(fm_shape shape, int axis, int64_t length)
{
    shape.size[axis] = length;
    return shape;
}

/* The elements in axes `first` up to `end`. */
int64_t fm_count_between(const fm_shape *shape, int first, int end);

/* With the one to three axes that an fm_array can have. */
fm_shape fm_storable(fm_shape shape);

fm_view fm_whole_view(const fm_shape *shape);
bool fm_is_in_order(const fm_view *view);
bool fm_views_agree(const fm_view *one, const fm_view *other);
bool fm_repeats_elements(const fm_view *view);

void fm_slice_view(fm_view *view, int axis, int64_t first, int64_t count, int64_t step);
fm_view fm_transposed_view(const fm_view *view, const int *axes);

/* These give false where there is no such thing, and take no empty views. */
bool fm_find_walk(const fm_view *view, const fm_shape *under, fm_walk *walk);
/* `outer` counts the positions of `inner`. */
bool fm_compose_views(const fm_view *outer, const fm_view *inner, fm_view *result);

#endif
