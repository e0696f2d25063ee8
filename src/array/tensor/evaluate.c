/* From pending terms to stored ones. */
#include <math.h>

#include "array/tensor/fusion.h"

typedef struct aim {
    fm_term *roots[2];
    fm_shape storage; /* with no axes, any will do */
    int along;
    int64_t blocks;
    fm_operation combination;
} aim;

static void run(const aim *a, fm_term **results)
{
    fm_workshop *shop = a->roots[0]->shop;
    if (!shop->fusion && !(shop->fusion = calloc(1, sizeof *shop->fusion)))
        fm_escape(shop, FM_OUT_OF_MEMORY());
    fm_fusion *f = shop->fusion;
    for (fm_term *blocker;; fm_stored(blocker)) {
        f->roots[0] = a->roots[0], f->roots[1] = a->roots[1];
        f->storage = a->storage;
        f->along = a->along, f->blocks = a->blocks, f->combination = a->combination;
        blocker = fm_list_steps(f);
        if (!blocker)
            break;
    }
    fm_launch_desc launch;
    fm_write_kernel(f, &launch);
    fm_launch_kernel(shop, &launch, results);
}

static bool only_reshapes(const fm_term *term)
{
    int64_t count = fm_count_of(&term->shape);
    return term->form == FM_TERM_VIEW && fm_is_in_order(&term->view) &&
           count == fm_count_of(&term->in[0]->shape) && count <= term->shop->exact_range;
}

/* Its value stays the same, so whatever else uses it gains too. */
static fm_term *store(fm_term *term, fm_shape storage)
{
    size_t first = term->shop->made_count;
    fm_term *result = NULL;
    if (only_reshapes(term) && term->in[0]->form != FM_TERM_STORED)
        result = store(term->in[0], storage);
    else if (fm_count_of(&term->shape) > 0)
        run(&(aim){ { term }, storage, -1 }, &result);
    else
        result =
            fm_allocated(term->shop, term->type, storage.ndim ? &storage : &(fm_shape){ 1 }, 1);
    fm_buffer *buffer = result->buffer;
    buffer->users++;
    for (size_t i = 0; i < FM_COUNT(term->in); i++) {
        fm_release(term->in[i]);
        term->in[i] = NULL;
    }
    fm_release_buffer(term->buffer);
    term->form = FM_TERM_STORED;
    term->buffer = buffer;
    fm_keep_only(term->shop, first, NULL, NULL);
    return term;
}

fm_term *fm_stored(fm_term *term)
{
    return term->form == FM_TERM_STORED ? term : store(term, (fm_shape){ 0 });
}

fm_term *fm_stored_as(fm_term *term, fm_shape storage)
{
    const fm_shape present =
        term->form == FM_TERM_STORED ? fm_shape_of_array(term->buffer->array) : (fm_shape){ 0 };
    return fm_shapes_agree(&present, &storage) ? term : store(term, storage);
}

fm_array *fm_flat_array(fm_term *term, fm_shape storage)
{
    fm_array *array = fm_stored_as(term, storage)->buffer->array;
    fm_must(term->shop, fm_device_wake(term->shop->device));
    fm_must(term->shop, fm_array_flatten(array));
    return array;
}

void fm_combine_blocks(fm_operation operation, int axis, int64_t blocks, fm_term **term,
                       fm_term **upper)
{
    fm_workshop *shop = (*term)->shop;
    const fm_shape shape = fm_resized((*term)->shape, axis, blocks);
    fm_term *results[2] = { NULL };
    size_t first = shop->made_count;
    run(&(aim){ { *term, *upper }, .along = axis, blocks, operation }, results);
    *term = fm_reshaped(results[0], shape);
    *upper = results[1] ? fm_reshaped(results[1], shape) : NULL;
    fm_keep_only(shop, first, *term, *upper);
}

typedef struct extent {
    int terms, constants, buffers;
    double dropped_bytes; /* that only formulas still hold */
} extent;

static void measure(fm_term *term, extent *e)
{
    if (!term || term->mark == term->shop->mark)
        return;
    term->mark = term->shop->mark;
    e->terms++;
    e->constants += term->form == FM_TERM_CONSTANT;
    e->buffers += term->buffer != NULL;
    if (term->buffer && !term->holders && term->buffer->users == 1)
        e->dropped_bytes += 4 * (double)term->buffer->array->layout.count;
    for (size_t i = 0; i < FM_COUNT(term->in); i++)
        measure(term->in[i], e);
}

fm_term *fm_bounded(fm_term *term)
{
    enum {
        MOST_CONSTANTS = 96,
        MOST_BUFFERS = 12
    };
    for (;;) {
        extent e = { 0 };
        term->shop->mark++;
        measure(term, &e);
        bool hoards =
            e.buffers > 2 && e.dropped_bytes > ldexp(term->shop->device->caps.memory_mb, 16);
        bool is_small = e.terms <= FM_MOST_TERMS && e.constants <= MOST_CONSTANTS &&
                        e.buffers <= MOST_BUFFERS && !hoards;
        fm_term *cut = is_small ? NULL : fm_choose_cut(term);
        if (!cut)
            return term;
        fm_stored(cut);
    }
}
