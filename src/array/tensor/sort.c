/* Sorting along an axis, and searching what is sorted. */
#include "array/primitives/primitives.h"
#include "array/tensor/call.h"
#include "array/tensor/launch.h"

static double halvings_for(int64_t length)
{
    return fm_bits_for((size_t)length + 1);
}

static fm_term *by_ranks(fm_term *rows, bool gives_order)
{
    fm_workshop *shop = rows->shop;
    const fm_shape shape = rows->shape;
    fm_term *state[] = { fm_stored_as(rows, shape),
                         fm_stored_as(fm_positions(shop, shape, 1), shape) };
    size_t first = shop->made_count;
    for (int64_t run = 1; run < shape.size[1]; run *= 2) {
        fm_launch_kernel(
            shop,
            &(fm_launch_desc){ fm_glsl_text("tensor/merge.glsl"),
                               { { "keys", state[0]->buffer }, { "order", state[1]->buffer } },
                               { { "merged_keys", rows->type }, { "merged_order", FM_INT32 } },
                               { { "run", &(double){ (double)run }, 1 },
                                 { "halvings", &(double){ halvings_for(run) }, 1 } },
                               shape },
            state);
        fm_keep_only(shop, first, state[0], state[1]);
    }
    return state[gives_order];
}

static fm_term *by_the_primitive(fm_term *row)
{
    fm_workshop *shop = row->shop;
    const fm_shape storage = fm_vector_shape(row->shape.size[1]);
    const fm_array *array = fm_flat_array(row, storage);
    fm_term *sorted = fm_allocated(shop, row->type, &storage, 1);
    fm_must(shop, fm_check_variant(shop->device, &fm_sort_job, 0));
    if (!fm_inherit_fault(sorted, row->buffer))
        fm_must(shop, fm_sort_array(array, sorted->buffer->array));
    return sorted;
}

fm_term *fm_sorted(fm_term *term, int axis, bool gives_order)
{
    int64_t length = term->shape.size[axis], count = fm_count_of(&term->shape);
    if (length == 1 || count == 0)
        return gives_order ? fm_filled(term->shop, FM_INT32, &term->shape, 0) : term;
    int last = term->shape.ndim - 1;
    fm_term *turned = fm_swapped(term, axis, last);
    fm_term *rows = fm_reshaped(turned, (fm_shape){ 2, { count / length, length } });
    fm_check_shape(term->shop, &rows->shape);
    rows = count == length && !gives_order ? by_the_primitive(rows) : by_ranks(rows, gives_order);
    return fm_swapped(fm_reshaped(rows, turned->shape), axis, last);
}

/* Reversed before and after, equal elements keep their order. */
static fm_status sort(fm_tensor **result, const fm_tensor *tensor, int axis, bool descends,
                      bool gives_order)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_term *term = fm_term_of(shop, tensor, "sort");
    fm_check_axis(term, axis);
    if (!descends)
        return fm_give_term(result, fm_sorted(term, axis, gives_order));
    fm_term *sorted = fm_flipped(fm_sorted(fm_flipped(term, axis), axis, gives_order), axis);
    if (gives_order)
        sorted =
            fm_of_both(FM_SUBTRACT, fm_like(sorted, (double)term->shape.size[axis] - 1), sorted);
    return fm_give_term(result, sorted);
}

fm_status fm_tensor_sort(fm_tensor **result, const fm_tensor *tensor, int axis, int descending)
{
    return sort(result, tensor, axis, descending, false);
}

fm_status fm_tensor_argsort(fm_tensor **result, const fm_tensor *tensor, int axis, int descending)
{
    return sort(result, tensor, axis, descending, true);
}

fm_term *fm_searched(fm_term *sorted, fm_term *values, bool or_equal)
{
    fm_workshop *shop = sorted->shop;
    if (sorted->shape.size[0] == 0 || fm_count_of(&values->shape) == 0)
        return fm_filled(shop, FM_INT32, &values->shape, 0);
    fm_type type = fm_promote(sorted->type, values->type);
    sorted = fm_stored_as(fm_promoted(sorted, type), sorted->shape);
    values = fm_stored(fm_promoted(values, type));
    fm_term *counts;
    fm_launch_kernel(
        shop,
        &(fm_launch_desc){
            fm_glsl_text("tensor/search.glsl"),
            { { "sorted", sorted->buffer }, { "value", values->buffer } },
            { { "count", FM_INT32 } },
            { { "or_equal", &(double){ or_equal }, 1 },
              { "halvings", &(double){ halvings_for(sorted->shape.size[0]) }, 1, true } },
            fm_shape_of_array(values->buffer->array) },
        &counts);
    return fm_reshaped(counts, values->shape);
}

fm_status fm_tensor_search(fm_tensor **result, const fm_tensor *sorted, const fm_tensor *values,
                           int or_equal)
{
    FM_START_CALL(shop, fm_device_of(sorted));
    fm_term *list = fm_term_of(shop, sorted, "a search");
    if (list->shape.ndim != 1)
        FM_REFUSE(shop, FM_E_ARGUMENT, "a search needs a vector, and not the shape %s",
                  fm_shape_words(&list->shape).text);
    return fm_give_term(result, fm_searched(list, fm_term_of(shop, values, "a search"), or_equal));
}
