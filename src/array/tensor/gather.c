/* Reading at computed places. A fragment cannot choose where it writes, so joining arrays and
 * assigning to a part are done that way too. */
#include "array/tensor/call.h"

static fm_term *add_multiple(fm_term *sum, fm_term *index, int64_t stride)
{
    fm_term *multiple = stride == 1 ? index : fm_with(FM_MULTIPLY, index, (double)stride);
    return sum ? fm_of_both(FM_ADD, sum, multiple) : multiple;
}

fm_term *fm_gathered(fm_term *source, fm_term *const *indices)
{
    fm_workshop *shop = source->shop;
    const fm_view whole = fm_whole_view(&source->shape);
    if (fm_count_of(&indices[0]->shape) == 0)
        return fm_filled(shop, source->type, &indices[0]->shape, 0);
    if (fm_count_of(&whole.shape) > shop->exact_range)
        fm_stored_as(source, fm_storable(whole.shape));
    fm_shape storage = fm_shape_of_array(fm_stored(source)->buffer->array);
    fm_walk walk;
    if (!fm_find_walk(&whole, &storage, &walk)) {
        storage = fm_vector_shape(fm_count_of(&storage));
        fm_find_walk(&whole, &storage, &walk);
    }

    fm_term *term = fm_new_term(shop, FM_TERM_GATHER, source->type, &indices[0]->shape);
    term->buffer = source->buffer;
    term->buffer->users++;
    for (int k = 0; k < storage.ndim; k++) {
        fm_term *index = NULL;
        for (int axis = 0; axis < whole.shape.ndim; axis++)
            if (walk.step[axis][k])
                index = add_multiple(index, indices[axis], walk.step[axis][k]);
        /* An index with one choice may still hold a check. */
        for (int axis = 0; axis < whole.shape.ndim && k == 0; axis++)
            if (whole.shape.size[axis] == 1 && indices[axis]->form != FM_TERM_POSITION)
                index = add_multiple(index, indices[axis], 1);
        term->in[k] = fm_retain(index ? index : fm_filled(shop, FM_INT32, &term->shape, 0));
    }
    return fm_bounded(term);
}

fm_term *fm_taken(fm_term *source, int axis, fm_term *along)
{
    fm_term *indices[FM_MAX_AXES] = { NULL };
    for (int i = 0; i < FM_MAX_AXES; i++)
        indices[i] = i == axis || i >= source->shape.ndim
                         ? along
                         : fm_positions(source->shop, along->shape, i);
    return fm_gathered(source, indices);
}

fm_term *fm_joined(fm_term *const *terms, int count, int axis)
{
    if (count == 1)
        return terms[0];
    fm_workshop *shop = terms[0]->shop;
    size_t first = shop->made_count;
    fm_term *a = fm_joined(terms, count / 2, axis);
    fm_term *b = fm_joined(terms + count / 2, count - count / 2, axis);
    int64_t length = a->shape.size[axis];
    if (length == 0 || b->shape.size[axis] == 0)
        return length ? a : b;
    const fm_shape shape = fm_resized(a->shape, axis, length + b->shape.size[axis]);
    fm_check_shape(shop, &shape);
    fm_term *place = fm_positions(shop, shape, axis);
    fm_term *from_a = fm_taken(a, axis, fm_with(FM_MINIMUM, place, (double)length - 1));
    fm_term *from_b =
        fm_taken(b, axis, fm_with(FM_MAXIMUM, fm_with(FM_SUBTRACT, place, (double)length), 0));
    fm_term *joined = fm_where(fm_with(FM_LESS, place, (double)length), from_a, from_b);
    fm_keep_only(shop, first, joined, NULL);
    return joined;
}

/* Whether each of the view's axes runs along just one of those under it. */
static bool find_straight_walk(const fm_view *view, const fm_shape *under, fm_walk *walk)
{
    bool is_straight = fm_find_walk(view, under, walk);
    for (int axis = 0; axis < view->shape.ndim; axis++) {
        int ways = 0;
        for (int k = 0; k < under->ndim; k++)
            ways += walk->step[axis][k] != 0;
        is_straight &= ways <= 1;
    }
    return is_straight;
}

/* From each element's place along axis k of the base to its indices in the view, longest step
 * first. Gives whether the view has that place. */
static fm_term *retrace(fm_term *place, const fm_view *view, fm_walk *walk, int k,
                        fm_term **indices)
{
    fm_term *rest = fm_with(FM_SUBTRACT, place, (double)walk->first[k]);
    for (;;) {
        int axis = 0;
        for (int other = 1; other < view->shape.ndim; other++)
            axis = walk->step[other][k] > walk->step[axis][k] ? other : axis;
        int64_t step = view->shape.ndim ? walk->step[axis][k] : 0;
        if (step == 0)
            return fm_with(FM_EQUAL, rest, 0);
        walk->step[axis][k] = 0;
        fm_term *index = step == 1 ? rest : fm_with(FM_FLOOR_DIVIDE, rest, (double)step);
        indices[axis] =
            fm_with(FM_MINIMUM, fm_with(FM_MAXIMUM, index, 0), (double)view->shape.size[axis] - 1);
        rest = fm_of_both(FM_SUBTRACT, rest, add_multiple(NULL, indices[axis], step));
    }
}

fm_term *fm_overwritten(fm_term *base, fm_view view, fm_term *values)
{
    fm_workshop *shop = base->shop;
    int64_t count = fm_count_of(&view.shape);
    if (count == 0)
        return base;
    if (count == fm_count_of(&base->shape) && fm_is_in_order(&view))
        return fm_reshaped(values, base->shape);
    for (int axis = 0; axis < view.shape.ndim; axis++) {
        if (view.stride[axis] >= 0)
            continue;
        fm_slice_view(&view, axis, view.shape.size[axis] - 1, view.shape.size[axis], -1);
        values = fm_flipped(values, axis);
    }
    fm_shape shape = base->shape;
    fm_walk walk;
    if (!find_straight_walk(&view, &shape, &walk)) {
        shape = fm_vector_shape(fm_count_of(&shape));
        fm_find_walk(&view, &shape, &walk);
    }

    fm_term *indices[FM_MAX_AXES] = { NULL }, *is_inside = NULL;
    for (int k = 0; k < shape.ndim; k++) {
        fm_term *is_here = retrace(fm_positions(shop, shape, k), &view, &walk, k, indices);
        is_inside = is_inside ? fm_of_both(FM_LOGICAL_AND, is_inside, is_here) : is_here;
    }
    fm_term *zero = fm_filled(shop, FM_INT32, &shape, 0);
    for (int axis = 0; axis < FM_MAX_AXES; axis++)
        indices[axis] = indices[axis] ? indices[axis] : zero;
    if (count == 1 || values->form == FM_TERM_CONSTANT)
        values = fm_viewed(values, &(fm_view){ shape });
    else
        values = fm_gathered(values, indices);
    return fm_reshaped(fm_where(is_inside, values, fm_reshaped(base, shape)), base->shape);
}

fm_status fm_tensor_concatenate(fm_tensor **result, const fm_tensor *const *tensors, int count,
                                int axis)
{
    if (!tensors || count < 1)
        return FM_FAIL(FM_E_ARGUMENT, "there is nothing to concatenate");
    FM_START_CALL(shop, fm_device_of(tensors[0]));
    fm_type type = FM_BOOL;
    for (int i = 0; i < count; i++)
        type = fm_promote(type, tensors[i] ? tensors[i]->type : type);
    fm_term **terms = fm_scratch(shop, 2 * (size_t)count * sizeof(fm_term *));
    for (int i = 0; i < count; i++) {
        fm_parts parts = fm_parts_of(shop, tensors[i]);
        fm_check_axis(parts.of[0], axis);
        const fm_shape *shape = &tensors[i]->view.shape, *model = &tensors[0]->view.shape;
        const fm_shape expected = fm_resized(*model, axis, shape->size[axis]);
        if (!fm_shapes_agree(shape, &expected))
            FM_REFUSE(shop, FM_E_ARGUMENT, "the shapes %s and %s cannot be joined along axis %d",
                      fm_shape_words(model).text, fm_shape_words(shape).text, axis);
        parts = type == FM_COMPLEX64 ? fm_converted_parts(parts, type)
                                     : (fm_parts){ { fm_promoted(parts.of[0], type) } };
        terms[i] = parts.of[0], terms[count + i] = parts.of[1];
    }
    fm_term *real = fm_joined(terms, count, axis);
    return fm_give(result, (fm_parts){ { real, terms[count] ? fm_joined(terms + count, count, axis)
                                                            : NULL } });
}

fm_status fm_tensor_roll(fm_tensor **result, const fm_tensor *tensor, int axis, int64_t shift)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_parts parts = fm_parts_of(shop, tensor);
    fm_check_axis(parts.of[0], axis);
    int64_t length = FM_MAX(1, tensor->view.shape.size[axis]),
            onward = (shift % length + length) % length;
    fm_term *from =
        fm_with(FM_SUBTRACT, fm_positions(shop, tensor->view.shape, axis), (double)onward);
    from = fm_from_either_end(from, length);
    FM_EACH_PART (p, parts)
        parts.of[p] = fm_taken(parts.of[p], axis, from);
    return fm_give(result, parts);
}

fm_term *fm_from_either_end(fm_term *index, int64_t length)
{
    return fm_of_both(
        FM_ADD, index,
        fm_where(fm_with(FM_LESS, index, 0), fm_like(index, (double)length), fm_like(index, 0)));
}
