/* Indexing with arrays. */
#include "array/tensor/call.h"

/* tensor[:, ..., indices] */
typedef struct selection {
    int axis, count;
    fm_term *indices[FM_MAX_AXES]; /* checked, and from the start */
    fm_shape common, shape;        /* of those, and of what they select */
} selection;

static fm_term *checked_index(fm_term *index, int64_t length)
{
    if (index->type != FM_INT32 && index->type != FM_UINT32)
        FM_REFUSE(index->shop, FM_E_TYPE, "indices must be ints, and not %s",
                  fm_name_of_type(index->type));
    if (length == 0 && fm_count_of(&index->shape) > 0)
        FM_REFUSE(index->shop, FM_E_INDEX, "every index is outside an axis of length 0");
    index = fm_promoted(index, FM_INT32);
    fm_term *limit = fm_like(index, (double)length);
    fm_term *is_inside = fm_of_both(FM_LOGICAL_AND, fm_of_both(FM_LESS, index, limit),
                                    fm_with(FM_GREATER_EQUAL, index, (double)-length));
    return fm_from_either_end(fm_checked(index, is_inside, FM_BAD_INDEX, limit), length);
}

static selection make_selection(fm_workshop *shop, const fm_shape *shape, int axis,
                                const fm_tensor *const *indices, int count)
{
    selection s = { axis, count };
    if (!indices || count < 1 || axis < 0 || axis > shape->ndim - count)
        FM_REFUSE(shop, FM_E_INDEX, "the shape %s cannot take %d indices from axis %d on",
                  fm_shape_words(shape).text, count, axis);
    for (int i = 0; i < count; i++) {
        s.indices[i] =
            checked_index(fm_term_of(shop, indices[i], "an index"), shape->size[axis + i]);
        s.common = fm_common_shape(shop, &s.common, &s.indices[i]->shape);
    }
    s.shape.ndim = shape->ndim - count + s.common.ndim;
    if (s.shape.ndim > FM_MAX_AXES)
        FM_REFUSE(shop, FM_E_INDEX, "these indices would give more than %d axes", FM_MAX_AXES);
    for (int i = 0; i < s.shape.ndim; i++)
        s.shape.size[i] = i < axis                   ? shape->size[i]
                          : i < axis + s.common.ndim ? s.common.size[i - axis]
                                                     : shape->size[i - s.common.ndim + count];
    fm_check_shape(shop, &s.shape);
    return s;
}

/* The index along one of the tensor's axes, for each element that is selected. */
static fm_term *index_along(fm_workshop *shop, const selection *s, int axis)
{
    if (axis < s->axis || axis >= s->axis + s->count)
        return fm_positions(shop, s->shape,
                            axis < s->axis ? axis : axis - s->count + s->common.ndim);
    fm_term *index = s->indices[axis - s->axis];
    fm_shape padded = index->shape;
    for (int later = s->axis + s->common.ndim; later < s->shape.ndim; later++)
        padded.size[padded.ndim++] = 1;
    return fm_broadcast(fm_reshaped(index, padded), &s->shape);
}

fm_status fm_tensor_take(fm_tensor **result, const fm_tensor *tensor, int axis,
                         const fm_tensor *const *indices, int count)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    const selection s = make_selection(shop, &tensor->view.shape, axis, indices, count);
    fm_term *each[FM_MAX_AXES] = { NULL };
    for (int i = 0; i < tensor->view.shape.ndim; i++)
        each[i] = index_along(shop, &s, i);
    fm_parts parts = fm_parts_of(shop, tensor);
    FM_EACH_PART (p, parts)
        parts.of[p] = fm_gathered(parts.of[p], each);
    return fm_give(result, parts);
}

/* As one index into the selected axes together. A bad one is raised now, before anything is lost.
 */
static fm_term *places_of(const selection *s, const fm_shape *shape)
{
    fm_term *places = s->indices[0];
    for (int i = 1; i < s->count; i++)
        places = fm_of_both(FM_ADD, fm_with(FM_MULTIPLY, places, (double)shape->size[s->axis + i]),
                            s->indices[i]);
    fm_raise_fault(fm_stored(places));
    return fm_flattened(places);
}

fm_status fm_tensor_put(fm_tensor *tensor, int axis, const fm_tensor *const *indices, int count,
                        const fm_tensor *values, int adds)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    const fm_shape *shape = &tensor->view.shape;
    const selection s = make_selection(shop, shape, axis, indices, count);
    fm_parts given = fm_fitted(fm_parts_of(shop, values), tensor->type, &s.shape);
    fm_term *places = places_of(&s, shape);
    if (fm_count_of(&s.shape) == 0)
        return fm_end_call(shop);

    const fm_shape block = { 3,
                             { fm_count_between(shape, 0, axis),
                               fm_count_between(shape, axis, axis + count),
                               fm_count_between(shape, axis + count, shape->ndim) } };
    fm_parts parts = fm_parts_of(shop, tensor);
    FM_EACH_PART (p, parts) {
        fm_term *rows = fm_reshaped(given.of[p], fm_resized(block, 1, places->shape.size[0]));
        parts.of[p] =
            fm_reshaped(fm_scattered(fm_reshaped(parts.of[p], block), places, rows, adds), *shape);
    }
    fm_replace_elements(shop, tensor, parts);
    return fm_end_call(shop);
}

/* The k-th lies where the running count first reaches k. */
fm_status fm_tensor_nonzero(fm_tensor **result, const fm_tensor *tensor)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_term *mask = fm_flattened(fm_converted_parts(fm_parts_of(shop, tensor), FM_BOOL).of[0]);
    fm_term *counts = fm_stored(fm_scanned(FM_ADD, fm_converted(mask, FM_INT32), 0));
    int64_t length = counts->shape.size[0];
    double found = length ? fm_number_in(fm_sliced(counts, 0, length - 1, 1, 1)) : 0;
    return fm_give_term(
        result, fm_searched(counts, fm_positions(shop, fm_vector_shape((int64_t)found), 0), true));
}
