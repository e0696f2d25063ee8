/* Reductions along axes. Each is a tree, so the rounding error grows only with its depth. */
#include <math.h>

#include "array/tensor/call.h"

static bool has(int axes, int axis)
{
    return (unsigned)axes >> axis & 1;
}

static fm_shape without(fm_shape shape, int axes)
{
    for (int axis = 0; axis < shape.ndim; axis++)
        shape.size[axis] = has(axes, axis) ? 1 : shape.size[axis];
    return shape;
}

/* The elements that go into each result. */
static int64_t count_along(const fm_term *term, int axes)
{
    const fm_shape reduced = without(term->shape, ~axes);
    return fm_count_of(&reduced);
}

fm_term *fm_folded(fm_term *term, int axis, fm_term *filler)
{
    fm_workshop *shop = term->shop;
    int64_t length = term->shape.size[axis], width = fm_power_of_two_within(shop->exact_range / 2);
    const fm_shape shape = {
        3, { FM_DIVIDE_UP(length, width), width, fm_count_of(&term->shape) / length }
    };
    fm_term *rows = fm_laid_out(fm_stored(term), &shape);
    rows->shape = shape;
    fm_term *is_element = fm_of_both(
        FM_LOGICAL_OR, fm_with(FM_LESS, fm_positions(shop, shape, 0), (double)shape.size[0] - 1),
        fm_with(FM_LESS_EQUAL, fm_positions(shop, shape, 1), (double)((length - 1) % width)));
    return fm_where(is_element, rows,
                    filler ? fm_like(rows, filler->number)
                           : fm_sliced(fm_sliced(rows, 0, 0, 1, 1), 1, 0, 1, 1));
}

static int64_t count_blocks(const fm_shape *shape, int axis)
{
    enum {
        FEWEST_TERMS = 32,
        MOST_TERMS = 4096,
        MANY_RESULTS = 1 << 24 /* beyond which longer sums save memory */
    };
    int64_t terms = FM_MAX(FEWEST_TERMS, FM_MIN(MOST_TERMS, fm_count_of(shape) / MANY_RESULTS));
    int64_t blocks = FM_DIVIDE_UP(shape->size[axis], terms);
    return blocks > 1 ? FM_ROUND_UP(blocks, 2) : 1; /* so that pairs stay in their texels */
}

static fm_term *combine(fm_operation operation, fm_term *term, fm_term **upper, int axes)
{
    fm_workshop *shop = term->shop;
    for (int axis = 0; axis < term->shape.ndim; axis++) {
        if (has(axes, axis) && !shop->has_integers &&
            term->shape.size[axis] > shop->exact_range / 2 &&
            fm_count_between(&term->shape, 0, axis) == 1) {
            const fm_shape shape = fm_resized(term->shape, axis, 1);
            bool has_identity = operation == FM_ADD || operation == FM_MULTIPLY;
            fm_term *rows = fm_folded(
                term, axis, has_identity ? fm_like(term, operation == FM_MULTIPLY) : NULL);
            term = fm_reshaped(combine(operation, rows, upper, 3), shape);
        }
        while (has(axes, axis) && term->shape.size[axis] > 1)
            fm_combine_blocks(operation, axis, count_blocks(&term->shape, axis), &term, upper);
    }
    return term;
}

fm_term *fm_reduced_by(fm_operation operation, fm_term *term, int axes)
{
    const fm_shape shape = without(term->shape, axes);
    if (fm_count_of(&term->shape) == 0)
        return fm_filled(term->shop, term->type, &shape,
                         operation == FM_MULTIPLY || operation == FM_MINIMUM);
    return combine(operation, term, &(fm_term *){ NULL }, axes);
}

static fm_term *upper_half(fm_term *whole)
{
    return fm_of(FM_NEGATIVE, fm_converted(fm_with(FM_LESS, whole, 0), FM_INT32));
}

/* Ints are summed in 64 bits, so only the result itself must fit. */
static fm_term *sum(fm_term *term, int axes)
{
    bool is_a_count = term->type == FM_BOOL && count_along(term, axes) <= INT32_MAX;
    term = fm_converted(term, term->type == FM_BOOL ? FM_INT32 : term->type);
    if (is_a_count || term->type == FM_FLOAT32 || !term->shop->has_integers ||
        fm_count_of(&term->shape) == 0)
        return fm_reduced_by(FM_ADD, term, axes);
    fm_term *upper = upper_half(term), *lower = combine(FM_ADD, term, &upper, axes);
    return fm_checked(lower, fm_of_both(FM_EQUAL, upper, upper_half(lower)), FM_BAD_SUM, NULL);
}

/* One that wrapped is off by 2^32 or more. A NaN comes of infinity times 0. */
fm_term *fm_checked_product(fm_term *product, fm_term *estimate)
{
    fm_term *is_far =
        fm_with(FM_GREATER, fm_of(FM_ABS, fm_of_both(FM_SUBTRACT, estimate, product)), 1e9);
    return fm_checked(product, fm_of(FM_LOGICAL_NOT, is_far), FM_BAD_PRODUCT, NULL);
}

static fm_term *product(fm_term *term, int axes)
{
    term = fm_converted(term, term->type == FM_BOOL ? FM_INT32 : term->type);
    fm_term *result = fm_reduced_by(FM_MULTIPLY, term, axes);
    if (term->type == FM_FLOAT32 || !term->shop->has_integers)
        return result;
    return fm_checked_product(result,
                              fm_reduced_by(FM_MULTIPLY, fm_converted(term, FM_FLOAT32), axes));
}

static fm_term *average(fm_term *term, int axes, double correction)
{
    return fm_with(FM_DIVIDE, fm_reduced_by(FM_ADD, fm_converted(term, FM_FLOAT32), axes),
                   fmax(0, (double)count_along(term, axes) - correction));
}

static fm_term *place_of_extreme(fm_operation operation, fm_term *term, int axes)
{
    const fm_shape reduced = without(term->shape, ~axes);
    /* Two shaders might round a function differently, and then no element would match. */
    fm_term *under = term;
    while (under->form == FM_TERM_VIEW)
        under = under->in[0];
    fm_stored(under);
    fm_term *is_it =
        fm_of_both(FM_LOGICAL_OR, fm_of_both(FM_EQUAL, term, fm_reduced_by(operation, term, axes)),
                   fm_of(FM_ISNAN, term));
    const fm_view numbering = fm_whole_view(&reduced);
    fm_term *place = fm_numbered(term->shop, &numbering);
    return fm_reduced_by(FM_MINIMUM,
                         fm_where(is_it, place, fm_like(place, (double)fm_count_of(&reduced) - 1)),
                         axes);
}

static fm_term *reduce(fm_term *term, fm_reduction reduction, int axes)
{
    bool seeks_one = reduction == FM_REDUCE_MIN || reduction == FM_REDUCE_MAX ||
                     reduction == FM_REDUCE_ARGMIN || reduction == FM_REDUCE_ARGMAX;
    if (seeks_one && count_along(term, axes) == 0)
        FM_REFUSE(term->shop, FM_E_ARGUMENT, "an empty axis has no least or greatest element");
    switch (reduction) {
    case FM_REDUCE_SUM:
        return sum(term, axes);
    case FM_REDUCE_PRODUCT:
        return product(term, axes);
    case FM_REDUCE_MEAN:
        return average(term, axes, 0);
    case FM_REDUCE_ARGMIN:
    case FM_REDUCE_ARGMAX:
        return place_of_extreme(reduction == FM_REDUCE_ARGMIN ? FM_MINIMUM : FM_MAXIMUM, term,
                                axes);
    case FM_REDUCE_MIN:
    case FM_REDUCE_ALL:
        return fm_reduced_by(FM_MINIMUM, term, axes);
    case FM_REDUCE_MAX:
    case FM_REDUCE_ANY:
        return fm_reduced_by(FM_MAXIMUM, term, axes);
    }
    FM_REFUSE(term->shop, FM_E_ARGUMENT, "there is no reduction number %d", (int)reduction);
}

static fm_parts parts_to_reduce(fm_workshop *shop, const fm_tensor *tensor, int axes)
{
    if (axes != FM_ALL_AXES && (unsigned)axes >> tensor->view.shape.ndim)
        FM_REFUSE(shop, FM_E_ARGUMENT, "the shape %s lacks one of those axes",
                  fm_shape_words(&tensor->view.shape).text);
    return fm_parts_of(shop, tensor);
}

fm_status fm_tensor_reduce(fm_tensor **result, const fm_tensor *tensor, fm_reduction reduction,
                           int axes)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_parts parts = parts_to_reduce(shop, tensor, axes);
    if (reduction == FM_REDUCE_ANY || reduction == FM_REDUCE_ALL)
        parts = fm_converted_parts(parts, FM_BOOL);
    else if (reduction != FM_REDUCE_SUM && reduction != FM_REDUCE_MEAN && parts.of[1])
        FM_REFUSE(shop, FM_E_TYPE, "this reduction does not take complex64");
    FM_EACH_PART (p, parts)
        parts.of[p] = reduce(parts.of[p], reduction, axes);
    return fm_give(result, parts);
}

/* From the deviations, since the mean of the squares less the square of the mean would cancel. */
fm_status fm_tensor_variance(fm_tensor **result, const fm_tensor *tensor, int axes,
                             double correction)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_parts parts = parts_to_reduce(shop, tensor, axes);
    fm_term *squares = NULL;
    FM_EACH_PART (p, parts) {
        fm_term *square =
            fm_of(FM_SQUARE, fm_of_both(FM_SUBTRACT, parts.of[p], average(parts.of[p], axes, 0)));
        squares = squares ? fm_of_both(FM_ADD, squares, square) : square;
    }
    return fm_give_term(result, average(squares, axes, correction));
}
