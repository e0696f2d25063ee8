/* Prefix sums and their kin, along an axis. */
#include "array/primitives/primitives.h"
#include "array/tensor/call.h"

enum {
    BLOCK = 4
};

/* The primitive is quicker, takes any length, and checks ints itself. */
static bool suits_the_primitive(fm_operation operation, const fm_term *term, int axis)
{
    return operation == FM_ADD && fm_count_of(&term->shape) == term->shape.size[axis] &&
           (term->type == FM_FLOAT32 || term->shop->has_integers);
}

static fm_term *by_the_primitive(fm_term *term)
{
    fm_workshop *shop = term->shop;
    const fm_shape storage = fm_shape_of_array(fm_stored(term)->buffer->array);
    const fm_array *array = fm_flat_array(term, storage);
    fm_term *sums = fm_allocated(shop, term->type, &storage, 1);
    fm_must(shop, fm_check_variant(shop->device, &fm_scan_job, 0));
    fm_status status =
        fm_inherit_fault(sums, term->buffer) ? FM_OK : fm_scan_array(array, sums->buffer->array);
    if (status == FM_E_RANGE)
        fm_note_fault_in(sums, status, fm_error());
    else
        fm_must(shop, status);
    return fm_reshaped(sums, term->shape);
}

static fm_term *join_if(fm_operation operation, fm_term *condition, fm_term *earlier, fm_term *own)
{
    bool has_identity = operation == FM_ADD || operation == FM_MULTIPLY;
    return fm_of_both(
        operation,
        fm_where(condition, earlier, has_identity ? fm_like(own, operation == FM_MULTIPLY) : own),
        own);
}

/* First within blocks. Then the blocks' totals are scanned, and each block gains those before it.
 */
static fm_term *by_blocks(fm_operation operation, fm_term *term, int axis)
{
    int64_t length = term->shape.size[axis];
    if (length == 1)
        return term;
    fm_term *place = fm_positions(term->shop, term->shape, axis),
            *within = fm_with(FM_REMAINDER, place, BLOCK);
    fm_term *partial = term;
    for (int back = 1; back < BLOCK; back++)
        partial =
            join_if(operation, fm_with(FM_GREATER_EQUAL, within, back),
                    fm_taken(term, axis, fm_with(FM_MAXIMUM, fm_with(FM_SUBTRACT, place, back), 0)),
                    partial);
    if (length <= BLOCK)
        return partial;
    fm_term *totals = fm_sliced(fm_stored(partial), axis, BLOCK - 1, (length - 1) / BLOCK, BLOCK);
    fm_term *block_before = fm_with(FM_SUBTRACT, fm_with(FM_FLOOR_DIVIDE, place, BLOCK), 1);
    fm_term *before =
        fm_taken(by_blocks(operation, totals, axis), axis, fm_with(FM_MAXIMUM, block_before, 0));
    return join_if(operation, fm_with(FM_GREATER_EQUAL, block_before, 0), before, partial);
}

fm_term *fm_scanned(fm_operation operation, fm_term *term, int axis)
{
    if (fm_count_of(&term->shape) == 0)
        return term;
    if (suits_the_primitive(operation, term, axis))
        return by_the_primitive(term);
    fm_term *scanned = by_blocks(operation, term, axis);
    if (term->type == FM_FLOAT32 || !term->shop->has_integers || operation == FM_MINIMUM ||
        operation == FM_MAXIMUM)
        return scanned;
    if (operation == FM_MULTIPLY)
        return fm_checked_product(scanned,
                                  by_blocks(operation, fm_converted(term, FM_FLOAT32), axis));
    fm_term *has_risen =
        fm_of_both(FM_GREATER_EQUAL, scanned, fm_of_both(FM_SUBTRACT, scanned, term));
    return fm_checked(scanned, fm_of_both(FM_EQUAL, has_risen, fm_with(FM_GREATER_EQUAL, term, 0)),
                      FM_BAD_SUM, NULL);
}

fm_status fm_tensor_scan(fm_tensor **result, const fm_tensor *tensor, fm_reduction reduction,
                         int axis)
{
    static const fm_operation operations[] = { [FM_REDUCE_SUM] = FM_ADD,
                                               [FM_REDUCE_MIN] = FM_MINIMUM,
                                               [FM_REDUCE_MAX] = FM_MAXIMUM,
                                               [FM_REDUCE_PRODUCT] = FM_MULTIPLY };
    FM_START_CALL(shop, fm_device_of(tensor));
    if ((unsigned)reduction >= FM_COUNT(operations))
        FM_REFUSE(shop, FM_E_ARGUMENT, "a scan is of sums, products, minima or maxima");
    fm_parts parts = fm_parts_of(shop, tensor);
    fm_check_axis(parts.of[0], axis);
    if (parts.of[1] && reduction != FM_REDUCE_SUM)
        FM_REFUSE(shop, FM_E_TYPE, "this scan does not take complex64");
    if (tensor->type == FM_BOOL && (reduction == FM_REDUCE_SUM || reduction == FM_REDUCE_PRODUCT))
        parts = fm_converted_parts(parts, FM_INT32);
    FM_EACH_PART (p, parts)
        parts.of[p] = fm_scanned(operations[reduction], parts.of[p], axis);
    return fm_give(result, parts);
}
