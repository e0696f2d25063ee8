#include "array/tensor/view.h"

#include <inttypes.h>

int64_t fm_count_between(const fm_shape *shape, int first, int end)
{
    int64_t count = 1;
    for (int axis = first; axis < end; axis++)
        count *= shape->size[axis];
    return count;
}

int64_t fm_count_of(const fm_shape *shape)
{
    return fm_count_between(shape, 0, shape->ndim);
}

bool fm_shapes_agree(const fm_shape *one, const fm_shape *other)
{
    bool agree = one->ndim == other->ndim;
    for (int axis = 0; agree && axis < one->ndim; axis++)
        agree = one->size[axis] == other->size[axis];
    return agree;
}

fm_message fm_shape_words(const fm_shape *shape)
{
    fm_message words = { "(" };
    for (int axis = 0; axis < shape->ndim; axis++)
        fm_message_add(&words, "%s%" PRId64, axis ? ", " : "", shape->size[axis]);
    fm_message_add(&words, shape->ndim == 1 ? ",)" : ")");
    return words;
}

fm_shape fm_storable(fm_shape shape)
{
    if (shape.ndim == 0)
        return fm_vector_shape(1);
    for (int64_t *size = shape.size; shape.ndim > 3; shape.ndim--) {
        int least = 0;
        for (int axis = 1; axis + 1 < shape.ndim; axis++)
            if (size[axis] * size[axis + 1] < size[least] * size[least + 1])
                least = axis;
        size[least] *= size[least + 1];
        for (int axis = least + 1; axis + 1 < shape.ndim; axis++)
            size[axis] = size[axis + 1];
    }
    return shape;
}

fm_view fm_whole_view(const fm_shape *shape)
{
    fm_view view = { *shape };
    int64_t stride = 1;
    for (int axis = shape->ndim - 1; axis >= 0; stride *= shape->size[axis--])
        view.stride[axis] = stride;
    return view;
}

bool fm_views_agree(const fm_view *one, const fm_view *other)
{
    bool agree = one->offset == other->offset && fm_shapes_agree(&one->shape, &other->shape);
    for (int axis = 0; agree && axis < one->shape.ndim; axis++)
        agree = one->shape.size[axis] == 1 || one->stride[axis] == other->stride[axis];
    return agree;
}

bool fm_is_in_order(const fm_view *view)
{
    const fm_view whole = fm_whole_view(&view->shape);
    return fm_views_agree(view, &whole);
}

bool fm_repeats_elements(const fm_view *view)
{
    bool repeats = false;
    for (int axis = 0; axis < view->shape.ndim; axis++)
        repeats |= view->stride[axis] == 0 && view->shape.size[axis] > 1;
    return repeats && fm_count_of(&view->shape) > 0;
}

void fm_slice_view(fm_view *view, int axis, int64_t first, int64_t count, int64_t step)
{
    view->offset += count > 0 ? first * view->stride[axis] : 0;
    view->stride[axis] *= count > 1 ? step : 1;
    view->shape.size[axis] = count;
}

fm_view fm_transposed_view(const fm_view *view, const int *axes)
{
    fm_view result = *view;
    for (int axis = 0; axis < view->shape.ndim; axis++) {
        result.shape.size[axis] = view->shape.size[axes[axis]];
        result.stride[axis] = view->stride[axes[axis]];
    }
    return result;
}

static void find_position(int64_t number, const fm_shape *shape, int64_t *position)
{
    for (int axis = shape->ndim - 1; axis >= 0; number /= shape->size[axis--])
        position[axis] = number % shape->size[axis];
}

/* The first step along each axis is taken for all, and is right if none runs off an edge. */
bool fm_find_walk(const fm_view *view, const fm_shape *under, fm_walk *walk)
{
    find_position(view->offset, under, walk->first);
    for (int axis = 0; axis < view->shape.ndim; axis++)
        find_position(view->offset + (view->shape.size[axis] > 1 ? view->stride[axis] : 0), under,
                      walk->step[axis]);
    bool stays_inside = true;
    for (int k = 0; k < under->ndim; k++) {
        int64_t low = walk->first[k], high = low;
        for (int axis = 0; axis < view->shape.ndim; axis++) {
            walk->step[axis][k] -= walk->first[k];
            int64_t reach = walk->step[axis][k] * (view->shape.size[axis] - 1);
            *(reach < 0 ? &low : &high) += reach;
        }
        stays_inside &= low >= 0 && high < under->size[k];
    }
    return stays_inside;
}

/* The same map with as few axes as can be. */
static fm_view merge_axes(const fm_view *view)
{
    fm_view merged = { .offset = view->offset };
    for (int axis = 0, last = -1; axis < view->shape.ndim; axis++) {
        int64_t length = view->shape.size[axis];
        if (length == 1)
            continue;
        if (last < 0 || merged.stride[last] != view->stride[axis] * length)
            merged.shape.size[last = merged.shape.ndim++] = 1;
        merged.shape.size[last] *= length;
        merged.stride[last] = view->stride[axis];
    }
    return merged;
}

bool fm_compose_views(const fm_view *outer, const fm_view *inner, fm_view *result)
{
    const fm_view merged = merge_axes(inner);
    fm_walk walk = { 0 };
    if (!fm_find_walk(outer, &merged.shape, &walk))
        return false;
    *result = (fm_view){ outer->shape, .offset = merged.offset };
    for (int k = 0; k < merged.shape.ndim; k++) {
        result->offset += walk.first[k] * merged.stride[k];
        for (int axis = 0; axis < result->shape.ndim; axis++)
            result->stride[axis] += walk.step[axis][k] * merged.stride[k];
    }
    return true;
}
