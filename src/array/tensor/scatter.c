/* Sending values to places. Blending adds floats as they land. Anything else is sorted by its
 * place, so that each place can look up its own. */
#include <math.h>

#include "array/tensor/call.h"

/* Along the middle axis of `shape`. */
static fm_term *spread(fm_term *vector, const fm_shape *shape)
{
    return fm_broadcast(fm_reshaped(vector, (fm_shape){ 2, { vector->shape.size[0], 1 } }), shape);
}

/* Each value gains all before it with the same place, in doubling strides. */
static fm_term *sum_runs(fm_term *values, fm_term *places)
{
    fm_workshop *shop = values->shop;
    size_t first = shop->made_count;
    for (int64_t stride = 1; stride < places->shape.size[0]; stride *= 2) {
        fm_term *back = fm_with(FM_SUBTRACT, fm_positions(shop, places->shape, 0), (double)stride);
        fm_term *earlier = fm_with(FM_MAXIMUM, back, 0);
        fm_term *is_same = fm_of_both(FM_LOGICAL_AND, fm_with(FM_GREATER_EQUAL, back, 0),
                                      fm_of_both(FM_EQUAL, fm_taken(places, 0, earlier), places));
        fm_term *partner = fm_taken(values, 1, spread(earlier, &values->shape));
        values = fm_stored(
            fm_of_both(FM_ADD, values,
                       fm_where(spread(is_same, &values->shape), partner, fm_like(values, 0))));
        fm_keep_only(shop, first, values, NULL);
    }
    return values;
}

static fm_term *scatter_by_sorting(fm_term *base, fm_term *places, fm_term *values, bool adds)
{
    fm_term *order = fm_sorted(places, 0, true), *sorted = fm_stored(fm_taken(places, 0, order));
    fm_term *all = fm_positions(base->shop, fm_vector_shape(base->shape.size[1]), 0);
    fm_term *last =
        fm_stored(fm_with(FM_MAXIMUM, fm_with(FM_SUBTRACT, fm_searched(sorted, all, true), 1), 0));
    fm_term *is_hit = spread(fm_of_both(FM_EQUAL, fm_taken(sorted, 0, last), all), &base->shape);
    if (!adds)
        return fm_where(is_hit, fm_taken(values, 1, spread(fm_taken(order, 0, last), &base->shape)),
                        base);
    fm_term *sums = sum_runs(fm_taken(values, 1, spread(order, &values->shape)), sorted);
    return fm_of_both(
        FM_ADD, base,
        fm_where(is_hit, fm_taken(sums, 1, spread(last, &base->shape)), fm_like(base, 0)));
}

static fm_term *tally_row(fm_term *places, fm_term *weights, int64_t length)
{
    fm_workshop *shop = places->shop;
    const fm_shape bins = fm_vector_shape(length), block = { 3, { 1, length, 1 } };
    if (weights)
        return fm_reshaped(
            scatter_by_sorting(fm_filled(shop, FM_FLOAT32, &block, 0), places,
                               fm_reshaped(weights, fm_resized(block, 1, places->shape.size[0])),
                               true),
            bins);
    fm_term *sorted = fm_sorted(places, 0, false), *all = fm_positions(shop, bins, 0);
    fm_term *before = fm_searched(sorted, all, false);
    return fm_of_both(FM_SUBTRACT, fm_searched(sorted, all, true), before);
}

/* As fm_blended, on any device. */
static fm_term *tally(fm_term *places, fm_term *weights, int64_t length)
{
    fm_workshop *shop = places->shop;
    const fm_shape bins = fm_vector_shape(length);
    fm_term *sums = fm_filled(shop, weights ? FM_FLOAT32 : FM_INT32, &bins, 0);
    if (length == 0 || places->shape.size[0] == 0)
        return sums;
    /* A software renderer sets points up slowly, on one thread. */
    bool sorts_faster = shop->device->software && shop->has_integers && !weights;
    fm_term *blended = sorts_faster ? NULL : fm_blended(places, weights, length);
    if (blended || places->shape.size[0] <= shop->exact_range / 2)
        return blended ? blended : tally_row(places, weights, length);

    fm_term *rows = fm_folded(places, 0, fm_like(places, -1));
    fm_term *weight_rows = weights ? fm_folded(weights, 0, fm_like(weights, 0)) : NULL;
    size_t first = shop->made_count;
    for (int64_t row = 0; row < rows->shape.size[0]; row++) {
        fm_term *some = fm_flattened(fm_sliced(rows, 0, row, 1, 1));
        fm_term *theirs = weights ? fm_flattened(fm_sliced(weight_rows, 0, row, 1, 1)) : NULL;
        sums = fm_stored(fm_of_both(FM_ADD, sums, tally_row(some, theirs, length)));
        fm_keep_only(shop, first, sums, NULL);
    }
    return sums;
}

static fm_term *add_by_blending(fm_term *base, fm_term *places, fm_term *values)
{
    fm_workshop *shop = base->shop;
    const int64_t *size = base->shape.size;
    if (fm_count_of(&base->shape) > shop->exact_range)
        return NULL;
    fm_term *flat =
        fm_of_both(FM_ADD, fm_with(FM_MULTIPLY, spread(places, &values->shape), (double)size[2]),
                   fm_numbered(shop, &(fm_view){ values->shape, { size[1] * size[2], 0, 1 } }));
    fm_term *sums = fm_blended(fm_flattened(flat), fm_flattened(values), fm_count_of(&base->shape));
    return sums ? fm_of_both(FM_ADD, base, fm_reshaped(sums, base->shape)) : NULL;
}

fm_term *fm_scattered(fm_term *base, fm_term *places, fm_term *values, bool adds)
{
    bool is_one_value = values->form == FM_TERM_CONSTANT;
    if (is_one_value && (!adds || base->type != FM_FLOAT32)) {
        fm_term *counts = spread(tally(places, NULL, base->shape.size[1]), &base->shape);
        fm_term *value = fm_like(base, values->number);
        return adds ? fm_of_both(FM_ADD, base,
                                 fm_of_both(FM_MULTIPLY, fm_converted(counts, base->type), value))
                    : fm_where(counts, value, base);
    }
    fm_term *blended =
        adds && base->type == FM_FLOAT32 ? add_by_blending(base, places, values) : NULL;
    return blended ? blended : scatter_by_sorting(base, places, values, adds);
}

static fm_term *flat_weights(fm_workshop *shop, const fm_tensor *weights, const fm_term *values)
{
    if (!weights)
        return NULL;
    fm_term *term = fm_term_of(shop, weights, "a weight");
    if (!fm_shapes_agree(&term->shape, &values->shape))
        FM_REFUSE(shop, FM_E_ARGUMENT, "the weights have the shape %s, and the values %s",
                  fm_shape_words(&term->shape).text, fm_shape_words(&values->shape).text);
    return fm_flattened(fm_converted(term, FM_FLOAT32));
}

static double extreme(fm_operation operation, fm_term *term)
{
    return fm_number_in(fm_reduced_by(operation, term, FM_ALL_AXES));
}

fm_status fm_tensor_bincount(fm_tensor **result, const fm_tensor *indices, const fm_tensor *weights,
                             size_t least_length)
{
    FM_START_CALL(shop, fm_device_of(indices));
    fm_term *places = fm_term_of(shop, indices, "bincount");
    if (places->type == FM_FLOAT32)
        FM_REFUSE(shop, FM_E_TYPE, "bincount does not take float32");
    places = fm_stored(fm_promoted(places, FM_INT32));
    bool has_any = fm_count_of(&places->shape) > 0;
    if (places->shape.ndim != 1 || (has_any && extreme(FM_MINIMUM, places) < 0))
        FM_REFUSE(shop, FM_E_ARGUMENT, "bincount needs a vector of ints that are not negative");
    size_t length = has_any ? (size_t)extreme(FM_MAXIMUM, places) + 1 : 0;
    length = FM_MAX(length, least_length);
    fm_shape_to_make(shop, FM_INT32, 1, &length);
    return fm_give_term(result,
                        tally(places, flat_weights(shop, weights, places), (int64_t)length));
}

fm_status fm_tensor_histogram(fm_tensor **result, const fm_tensor *values, const fm_tensor *weights,
                              const fm_tensor *edges)
{
    FM_START_CALL(shop, fm_device_of(values));
    fm_term *x = fm_term_of(shop, values, "histogram"),
            *borders = fm_term_of(shop, edges, "histogram");
    int64_t bins = borders->shape.size[0] - 1;
    if (borders->shape.ndim != 1 || bins < 1 ||
        extreme(FM_MINIMUM, fm_of_both(FM_LESS_EQUAL, fm_sliced(borders, 0, 0, bins, 1),
                                       fm_sliced(borders, 0, 1, bins, 1))) == 0)
        FM_REFUSE(shop, FM_E_ARGUMENT,
                  "a histogram needs a vector of two or more edges, in rising order");
    fm_term *bin =
        fm_with(FM_SUBTRACT, fm_searched(fm_sliced(borders, 0, 0, bins, 1), fm_stored(x), true), 1);
    fm_term *last = fm_reshaped(fm_sliced(borders, 0, bins, 1, 1), (fm_shape){ 0 });
    fm_term *places = fm_where(fm_of_both(FM_LESS_EQUAL, x, last), bin, fm_like(bin, -1));
    return fm_give_term(result, tally(fm_flattened(places), flat_weights(shop, weights, x), bins));
}

fm_status fm_tensor_bin_edges(fm_tensor **result, const fm_tensor *values, size_t bins,
                              const double *range)
{
    FM_START_CALL(shop, fm_device_of(values));
    fm_term *x = fm_term_of(shop, values, "histogram");
    bool has_any = fm_count_of(&x->shape) > 0;
    double low = range ? range[0] : has_any ? extreme(FM_MINIMUM, x) : 0;
    double high = range ? range[1] : has_any ? extreme(FM_MAXIMUM, x) : 1;
    if (bins < 1 || bins > INT32_MAX || !isfinite(low) || !isfinite(high) || low > high)
        FM_REFUSE(shop, FM_E_ARGUMENT,
                  "a histogram needs 1 or more bins and a finite range, and has %zu from %g to %g",
                  bins, low, high);
    if (low == high)
        low -= 0.5, high += 0.5;
    const fm_shape shape = fm_shape_to_make(shop, FM_FLOAT32, 1, &(size_t){ bins + 1 });
    float *edges = fm_scratch(shop, (bins + 1) * sizeof *edges);
    for (size_t i = 0; i <= bins; i++) {
        edges[i] = (float)(i == bins ? high : low + (double)i * ((high - low) / (double)bins));
        if (i > 0 && !(edges[i] > edges[i - 1]))
            FM_REFUSE(shop, FM_E_ARGUMENT,
                      "float32 cannot tell %zu bins apart between %.9g and %.9g", bins, low, high);
    }
    return fm_give_term(result, fm_uploaded(shop, FM_FLOAT32, &shape, edges, 1));
}
