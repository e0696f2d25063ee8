/* The public calls that make, read and view tensors. */
#include <math.h>

#include "array/tensor/call.h"

static void check_span(fm_workshop *shop, fm_type type, const fm_shape *shape, fm_span data)
{
    double bytes = (double)fm_count_of(shape) * (type == FM_BOOL        ? 1
                                                 : type == FM_COMPLEX64 ? 8
                                                                        : 4);
    if ((double)data.bytes != bytes || (data.bytes && !data.data))
        FM_REFUSE(shop, FM_E_ARGUMENT, "%s of shape %s takes %.0f bytes, but the span has %zu",
                  fm_name_of_type(type), fm_shape_words(shape).text, bytes,
                  data.data ? data.bytes : 0);
}

static fm_type type_of_part(fm_type type)
{
    return type == FM_COMPLEX64 ? FM_FLOAT32 : type;
}

static float *part_in(fm_span data, int part)
{
    return data.bytes ? (float *)data.data + part : NULL;
}

fm_status fm_tensor_new(fm_tensor **result, fm_device *device, fm_type type, int ndim,
                        const size_t *shape, fm_span data)
{
    FM_START_CALL(shop, device);
    const fm_shape given = fm_shape_to_make(shop, type, ndim, shape);
    check_span(shop, type, &given, data);
    if (type != FM_COMPLEX64)
        return fm_give_term(result, fm_uploaded(shop, type, &given, data.data, 1));
    fm_term *real = fm_uploaded(shop, FM_FLOAT32, &given, part_in(data, 0), 2);
    return fm_give(
        result, (fm_parts){ { real, fm_uploaded(shop, FM_FLOAT32, &given, part_in(data, 1), 2) } });
}

fm_status fm_tensor_full(fm_tensor **result, fm_device *device, fm_type type, int ndim,
                         const size_t *shape, double value)
{
    FM_START_CALL(shop, device);
    const fm_shape given = fm_shape_to_make(shop, type, ndim, shape);
    fm_parts real = { { fm_filled(shop, type_of_part(type), &given, value) } };
    return fm_give(result, fm_converted_parts(real, type));
}

/* Its leading 12 bits, whose multiples are exact far longer. */
static double leading_part(double number)
{
    int exponent;
    double fraction = frexp(number, &exponent);
    return ldexp(trunc(ldexp(fraction, 12)), exponent - 12);
}

static fm_term *on_line(fm_term *counts, double first, double step)
{
    return fm_with(FM_ADD, fm_with(FM_MULTIPLY, counts, step), first);
}

fm_status fm_tensor_range(fm_tensor **result, fm_device *device, fm_type type, size_t count,
                          double first, double step)
{
    FM_START_CALL(shop, device);
    const fm_shape shape = fm_shape_to_make(shop, type, 1, &count);
    if (type == FM_BOOL || type == FM_COMPLEX64)
        FM_REFUSE(shop, FM_E_TYPE, "a range cannot be of %s", fm_name_of_type(type));
    if (count <= 1)
        return fm_give_term(result, fm_filled(shop, type, &shape, count ? first : 0));
    fm_term *counts = fm_converted(fm_positions(shop, shape, 0), type);
    if (type == FM_FLOAT32) {
        double rough_first = (double)(float)first, rough_step = leading_part(step);
        return fm_give_term(result,
                            fm_of_both(FM_ADD, on_line(counts, rough_first, rough_step),
                                       on_line(counts, first - rough_first, step - rough_step)));
    }
    fm_like(counts, first + trunc(step) * (double)(count - 1)); /* the last must fit too */
    /* The step's size may need all 32 bits, and the product may wrap on the way. */
    fm_term *size = fm_filled(shop, FM_UINT32, &shape, fabs(step));
    fm_term *way = fm_of_both(FM_MULTIPLY, counts, fm_converted(size, type));
    return fm_give_term(result,
                        fm_of_both(step < 0 ? FM_SUBTRACT : FM_ADD, fm_like(counts, first), way));
}

int fm_tensor_ndim(const fm_tensor *tensor)
{
    return tensor->view.shape.ndim;
}

const size_t *fm_tensor_shape(const fm_tensor *tensor)
{
    return tensor->shape;
}

fm_type fm_tensor_type(const fm_tensor *tensor)
{
    return tensor->type;
}

fm_status fm_tensor_read(const fm_tensor *tensor, fm_span data)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    check_span(shop, tensor->type, &tensor->view.shape, data);
    fm_parts parts = fm_parts_of(shop, tensor);
    FM_EACH_PART (p, parts)
        fm_download(parts.of[p], p ? part_in(data, p) : data.data, parts.of[1] ? 2 : 1);
    return fm_end_call(shop);
}

fm_status fm_tensor_compute(const fm_tensor *tensor)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    FM_EACH_PART (p, tensor->base->now)
        fm_raise_fault(fm_stored(tensor->base->now.of[p]));
    return fm_end_call(shop);
}

fm_status fm_tensor_lend(fm_tensor *tensor, const fm_array **array)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_term *term = fm_term_of(shop, tensor, "a kernel or a job");
    if (term->shape.ndim > 3 || !array)
        FM_REFUSE(shop, FM_E_ARGUMENT, "a kernel or a job takes up to 3 axes, not %d",
                  term->shape.ndim);
    fm_raise_fault(fm_stored_as(term, fm_storable(term->shape)));
    term->buffer->users++;
    fm_release_buffer(tensor->lent);
    tensor->lent = term->buffer;
    *array = term->buffer->array;
    return fm_end_call(shop);
}

fm_status fm_tensor_adopt(fm_tensor **result, fm_array **array)
{
    if (!array || !*array)
        return FM_FAIL(FM_E_ARGUMENT, "there is no array to adopt");
    FM_START_CALL(shop, (*array)->device);
    const fm_shape shape = fm_shape_of_array(*array);
    fm_check_shape(shop, &shape);
    fm_term *term = fm_new_stored(shop, (*array)->type, &shape);
    term->buffer->array = *array;
    *array = NULL;
    return fm_give_term(result, term);
}

fm_status fm_tensor_slice(fm_tensor **result, const fm_tensor *tensor, const fm_slice *slices)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_view view = tensor->view;
    for (int axis = 0; axis < view.shape.ndim; axis++) {
        const fm_slice s = slices ? slices[axis] : (fm_slice){ 0 };
        double last = (double)s.first + ((double)s.count - 1) * (double)s.step;
        if (s.step == 0)
            FM_REFUSE(shop, FM_E_ARGUMENT, "each axis needs a slice, whose step is not 0");
        if (s.count > 0 &&
            (s.first >= tensor->shape[axis] || last < 0 || last >= (double)tensor->shape[axis]))
            FM_REFUSE(shop, FM_E_INDEX, "a slice from %zu to %.0f is outside an axis of length %zu",
                      s.first, last, tensor->shape[axis]);
        fm_slice_view(&view, axis, (int64_t)s.first, (int64_t)s.count, s.step);
    }
    return fm_give_view(result, tensor, &view, tensor->part, tensor->type);
}

fm_status fm_tensor_transpose(fm_tensor **result, const fm_tensor *tensor, const int *axes)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    int ndim = tensor->view.shape.ndim, seen = 0;
    for (int i = 0; axes && i < ndim; i++)
        seen |= axes[i] >= 0 && axes[i] < ndim ? 1 << axes[i] : 0;
    if (seen != (1 << ndim) - 1)
        FM_REFUSE(shop, FM_E_ARGUMENT, "a transposition must name each of the %d axes once", ndim);
    const fm_view view = fm_transposed_view(&tensor->view, axes);
    return fm_give_view(result, tensor, &view, tensor->part, tensor->type);
}

fm_status fm_tensor_reshape(fm_tensor **result, const fm_tensor *tensor, int ndim,
                            const size_t *shape)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    const fm_shape given = fm_given_shape(shop, ndim, shape);
    if (fm_count_of(&given) != fm_count_of(&tensor->view.shape))
        FM_REFUSE(shop, FM_E_ARGUMENT, "the shape %s cannot be reshaped to %s",
                  fm_shape_words(&tensor->view.shape).text, fm_shape_words(&given).text);
    fm_view whole = fm_whole_view(&given), view = whole;
    if (fm_count_of(&given) == 0 || fm_compose_views(&whole, &tensor->view, &view))
        return fm_give_view(result, tensor, &view, tensor->part, tensor->type);
    fm_parts parts = fm_parts_of(shop, tensor);
    FM_EACH_PART (p, parts)
        parts.of[p] = fm_reshaped(parts.of[p], given);
    return fm_give(result, parts);
}

fm_status fm_tensor_broadcast(fm_tensor **result, const fm_tensor *tensor, int ndim,
                              const size_t *shape)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    const fm_shape given = fm_given_shape(shop, ndim, shape);
    const fm_view view = fm_broadcast_view(shop, &tensor->view, &given);
    return fm_give_view(result, tensor, &view, tensor->part, tensor->type);
}

fm_status fm_tensor_part(fm_tensor **result, const fm_tensor *tensor, int part)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    if (tensor->type != FM_COMPLEX64 || part < 0 || part > 1)
        FM_REFUSE(shop, FM_E_TYPE, "only complex64 has the parts 0 and 1");
    return fm_give_view(result, tensor, &tensor->view, part, FM_FLOAT32);
}

int fm_tensor_shares(const fm_tensor *one, const fm_tensor *other)
{
    return one->base == other->base;
}

int fm_tensor_is_contiguous(const fm_tensor *tensor)
{
    fm_view view = tensor->view;
    view.offset = 0;
    return fm_is_in_order(&view);
}

fm_status fm_tensor_assign(fm_tensor *target, const fm_tensor *source)
{
    FM_START_CALL(shop, fm_device_of(target));
    /* Python ends x[1:] += 1 by assigning that view to itself. */
    bool is_itself = source && source->base == target->base && source->type == target->type &&
                     source->part == target->part && fm_views_agree(&source->view, &target->view);
    if (!is_itself)
        fm_replace_elements(shop, target, fm_parts_of(shop, source));
    return fm_end_call(shop);
}

fm_status fm_tensor_apply(fm_tensor **result, fm_operation operation, const fm_tensor *a,
                          const fm_tensor *b, const fm_tensor *c)
{
    FM_START_CALL(shop, fm_device_of(a));
    if ((unsigned)operation > FM_WHERE)
        FM_REFUSE(shop, FM_E_ARGUMENT, "there is no operation number %d", (int)operation);
    const fm_tensor *const given[] = { a, b, c };
    fm_parts operands[3] = { { { NULL } } };
    int count = fm_operand_count(operation);
    for (int i = 0; i < 3; i++) {
        if (i < count)
            operands[i] = fm_parts_of(shop, given[i]);
        else if (given[i])
            FM_REFUSE(shop, FM_E_ARGUMENT, "%s has too many operands",
                      fm_operation_name(operation));
    }
    return fm_give(result, fm_operated_parts(operation, operands[0], operands[1], operands[2]));
}

fm_status fm_tensor_cast(fm_tensor **result, const fm_tensor *tensor, fm_type type)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_shape_to_make(shop, type, 0, NULL);
    return fm_give(result, fm_converted_parts(fm_parts_of(shop, tensor), type));
}
