/* Constants, positions and views. */
#include <math.h>

#include "array/tensor/term.h"

void fm_check_shape(fm_workshop *shop, const fm_shape *shape)
{
    double count = 1;
    for (int axis = 0; axis < shape->ndim; axis++)
        count *= shape->size[axis] > INT32_MAX ? HUGE_VAL : fmax(1, (double)shape->size[axis]);
    if (count > 0x1p52)
        FM_REFUSE(shop, FM_E_DEVICE_MEMORY,
                  "the shape %s is too large: an axis has at most 2^31 - 1 elements, and all 2^52",
                  fm_shape_words(shape).text);
}

static double as_element(fm_workshop *shop, fm_type type, double number)
{
    if (type == FM_BOOL)
        return number != 0;
    if (type == FM_FLOAT32) {
        float real = (float)number, largest = 0;
        fm_must(shop, fm_check_range(shop->device, &real, 1, &largest));
        return (double)real;
    }
    number = trunc(number) + 0;
    if (!(type == FM_INT32 ? number >= INT32_MIN && number <= INT32_MAX
                           : number >= 0 && number <= UINT32_MAX))
        FM_REFUSE(shop, FM_E_RANGE, "%s cannot hold %.17g", fm_name_of_type(type), number);
    if (!shop->has_integers && fabs(number) > shop->exact_range)
        FM_REFUSE(
            shop, FM_E_RANGE,
            "the int %.0f is too large: under profile %s whole numbers are exact only up to %d",
            number, fm_profile_name(shop->device->profile), shop->exact_range);
    return number;
}

fm_term *fm_filled(fm_workshop *shop, fm_type type, const fm_shape *shape, double number)
{
    fm_term *term = fm_new_term(shop, FM_TERM_CONSTANT, type, shape);
    term->number = as_element(shop, type, number);
    return term;
}

fm_term *fm_numbered(fm_workshop *shop, const fm_view *view)
{
    if (fm_count_of(&view->shape) == 0)
        return fm_filled(shop, FM_INT32, &view->shape, 0);
    int64_t last = view->offset;
    for (int axis = 0; axis < view->shape.ndim; axis++)
        last += FM_MAX(0, view->stride[axis] * (view->shape.size[axis] - 1));
    as_element(shop, FM_INT32, (double)last);
    fm_term *term = fm_new_term(shop, FM_TERM_POSITION, FM_INT32, &view->shape);
    term->view = *view;
    return term;
}

fm_term *fm_positions(fm_workshop *shop, fm_shape shape, int axis)
{
    fm_view view = { shape };
    view.stride[axis] = 1;
    return fm_numbered(shop, &view);
}

fm_term *fm_viewed(fm_term *term, const fm_view *view)
{
    int64_t count = fm_count_of(&view->shape);
    bool only_reshapes = count == fm_count_of(&term->shape) && fm_is_in_order(view);
    if (only_reshapes && fm_shapes_agree(&view->shape, &term->shape))
        return term;
    if (term->form == FM_TERM_CONSTANT || count == 0)
        return fm_filled(term->shop, term->type, &view->shape, term->number);
    fm_term *result = fm_new_term(term->shop, FM_TERM_VIEW, term->type, &view->shape);
    if (only_reshapes && term->form == FM_TERM_STORED) {
        result->form = FM_TERM_STORED;
        result->buffer = term->buffer;
        result->buffer->users++;
        return result;
    }
    result->view = *view;
    result->in[0] = fm_retain(term);
    return fm_bounded(result);
}

fm_term *fm_reshaped(fm_term *term, fm_shape shape)
{
    const fm_view view = fm_whole_view(&shape);
    return fm_viewed(term, &view);
}

fm_term *fm_flattened(fm_term *term)
{
    const fm_shape shape = fm_vector_shape(fm_count_of(&term->shape));
    fm_check_shape(term->shop, &shape);
    return fm_reshaped(term, shape);
}

fm_view fm_broadcast_view(fm_workshop *shop, const fm_view *view, const fm_shape *shape)
{
    int added = shape->ndim - view->shape.ndim;
    fm_view result = { *shape, .offset = view->offset };
    for (int axis = 0; axis < view->shape.ndim; axis++) {
        if (added >= 0 && view->shape.size[axis] == shape->size[added + axis])
            result.stride[added + axis] = view->stride[axis];
        else if (added < 0 || view->shape.size[axis] != 1)
            FM_REFUSE(shop, FM_E_ARGUMENT, "the shape %s cannot be broadcast to %s",
                      fm_shape_words(&view->shape).text, fm_shape_words(shape).text);
    }
    return result;
}

fm_term *fm_broadcast(fm_term *term, const fm_shape *shape)
{
    if (fm_shapes_agree(&term->shape, shape))
        return term;
    const fm_view whole = fm_whole_view(&term->shape),
                  view = fm_broadcast_view(term->shop, &whole, shape);
    return fm_viewed(term, &view);
}

fm_shape fm_common_shape(fm_workshop *shop, const fm_shape *one, const fm_shape *other)
{
    const fm_shape *shorter = one->ndim < other->ndim ? one : other;
    fm_shape common = *(shorter == one ? other : one);
    for (int axis = 0; axis < shorter->ndim; axis++) {
        int64_t *length = &common.size[common.ndim - shorter->ndim + axis];
        if (*length == 1)
            *length = shorter->size[axis];
        else if (shorter->size[axis] != *length && shorter->size[axis] != 1)
            FM_REFUSE(shop, FM_E_ARGUMENT, "the shapes %s and %s cannot be broadcast together",
                      fm_shape_words(one).text, fm_shape_words(other).text);
    }
    fm_check_shape(shop, &common);
    return common;
}

fm_term *fm_sliced(fm_term *term, int axis, int64_t first, int64_t count, int64_t step)
{
    fm_view view = fm_whole_view(&term->shape);
    fm_slice_view(&view, axis, first, count, step);
    return fm_viewed(term, &view);
}

fm_term *fm_flipped(fm_term *term, int axis)
{
    return fm_sliced(term, axis, term->shape.size[axis] - 1, term->shape.size[axis], -1);
}

fm_term *fm_swapped(fm_term *term, int axis, int other)
{
    int axes[FM_MAX_AXES];
    for (int i = 0; i < FM_MAX_AXES; i++)
        axes[i] = i == axis ? other : i == other ? axis : i;
    const fm_view whole = fm_whole_view(&term->shape), view = fm_transposed_view(&whole, axes);
    return fm_viewed(term, &view);
}
