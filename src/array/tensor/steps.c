/* What goes into one kernel. Each operation is computed there at one place, and only once. */
#include "array/tensor/fusion.h"

typedef struct lister {
    fm_fusion *f;
    fm_workshop *shop;
    fm_term *blocker;
    int64_t positions;
} lister;

/* Whether it does more than move numbers about. */
static bool computes(const fm_term *term)
{
    return term->form == FM_TERM_VIEW ? computes(term->in[0]) : term->form >= FM_TERM_GATHER;
}

static bool is_better_stored(const lister *l, const fm_term *term)
{
    enum {
        MANY_POSITIONS = 1 << 18,
        MANY_REPEATS = 16
    };
    int64_t count = fm_count_of(&term->shape);
    if (l->positions >= MANY_POSITIONS && l->positions / MANY_REPEATS >= count)
        return true;
    /* What a program uses twice, it will use again. */
    bool is_the_aim = term == l->f->roots[0] && l->f->along < 0;
    return term->was_computed && !is_the_aim &&
           16 * (double)count < fm_texture_room(l->shop->device);
}

static int find_step(const lister *l, const fm_term *term, const fm_view *view)
{
    for (int i = term->mark == l->shop->mark ? term->place : l->f->step_count; i < l->f->step_count;
         i++)
        if (l->f->steps[i].term == term &&
            (term->form == FM_TERM_CONSTANT || fm_views_agree(&l->f->steps[i].view, view)))
            return i;
    return -1;
}

static int add_step(lister *l, fm_term *term, const fm_view *view)
{
    fm_step step = { term, *view };
    if (l->blocker)
        return 0;
    if ((term->form == FM_TERM_VIEW || term->form == FM_TERM_POSITION) &&
        !fm_compose_views(view, &term->view, &step.view))
        return l->blocker = term, 0;
    if (term->form == FM_TERM_VIEW)
        return add_step(l, term->in[0], &step.view);

    int earlier = find_step(l, term, &step.view);
    if (earlier >= 0)
        return earlier;
    if (computes(term) && (term->mark == l->shop->mark || is_better_stored(l, term)))
        return l->blocker = term, 0;
    for (int i = 0; i < 3 && term->in[i]; i++)
        step.in[i] = add_step(l, term->in[i], view);
    if (term->mark != l->shop->mark)
        term->place = l->f->step_count;
    term->mark = l->shop->mark;
    l->f->steps[l->f->step_count] = step;
    return l->f->step_count++;
}

static bool is_read_in_order(const fm_fusion *f, const fm_step *step)
{
    return step->term->form == FM_TERM_STORED && f->along < 0 && fm_is_in_order(&step->view) &&
           fm_count_of(&step->term->shape) == fm_count_of(&step->view.shape);
}

bool fm_reads_in_place(const fm_fusion *f, const fm_step *step)
{
    if (!is_read_in_order(f, step))
        return false;
    const fm_shape storage = fm_shape_of_array(step->term->buffer->array);
    return fm_shapes_agree(&storage, &f->storage);
}

/* That of an input, if that spares it an index. */
static fm_shape choose_storage(const fm_workshop *shop, const fm_fusion *f)
{
    const fm_shape *shape = &f->roots[0]->shape;
    if (f->along >= 0)
        return fm_storable(fm_resized(*shape, f->along, f->blocks));
    for (int i = 0; i < f->step_count && fm_count_of(shape) <= shop->exact_range; i++)
        if (is_read_in_order(f, &f->steps[i]))
            return fm_shape_of_array(f->steps[i].term->buffer->array);
    return fm_storable(*shape);
}

static bool can_index(const fm_workshop *shop, const fm_view *view, const fm_shape *storage)
{
    bool can = fm_find_walk(view, storage, &(fm_walk){ 0 });
    for (int axis = 0; axis < storage->ndim; axis++)
        can &= storage->size[axis] <= shop->exact_range;
    return can;
}

/* The shape that the elements had before they were sliced and transposed, as the strides tell. */
static fm_shape shape_behind(const fm_view *view, int64_t count)
{
    fm_shape shape = { 0 };
    while (count > 1 && shape.ndim < FM_MAX_AXES) {
        int64_t next = 1;
        for (int axis = 0; axis < view->shape.ndim && shape.ndim + 1 < FM_MAX_AXES; axis++) {
            int64_t stride = llabs(view->stride[axis]);
            next = stride > next && stride < count && count % stride == 0 ? stride : next;
        }
        shape.size[shape.ndim++] = count / next;
        count = next;
    }
    return fm_storable(shape);
}

/* A flat index would pass an old chip's ints, so the array may need other axes. */
static void keep_indices_exact(fm_workshop *shop, const fm_fusion *f, fm_step *step)
{
    int64_t count = fm_count_of(&step->term->shape);
    if (step->term->form != FM_TERM_STORED || count <= shop->exact_range || shop->has_integers ||
        fm_reads_in_place(f, step))
        return;
    const fm_shape present = fm_shape_of_array(step->term->buffer->array),
                   better = shape_behind(&step->view, count);
    if (is_read_in_order(f, step))
        step->term = fm_laid_out(step->term, &f->storage);
    else if (!can_index(shop, &step->view, &present) && can_index(shop, &step->view, &better))
        step->term = fm_laid_out(step->term, &better);
}

/* Gives the textures that they need. */
static size_t list_inputs(fm_fusion *f)
{
    size_t textures = 0;
    enum {
        IN_PLACE = 1,
        BY_INDEX = 2
    };
    unsigned char ways[FM_MOST_STEPS] = { 0 };
    f->input_count = 0;
    for (fm_step *step = f->steps; step < f->steps + f->step_count; step++) {
        if (!step->term->buffer)
            continue;
        for (step->input = 0;
             step->input < f->input_count && f->inputs[step->input] != step->term->buffer;)
            step->input++;
        f->inputs[step->input] = step->term->buffer;
        f->input_count = FM_MAX(f->input_count, step->input + 1);
        int way = fm_reads_in_place(f, step) ? IN_PLACE : BY_INDEX;
        if (!(ways[step->input] & way))
            textures += way == IN_PLACE ? 1 : step->term->buffer->array->layout.tile_count;
        ways[step->input] |= (unsigned char)way;
    }
    return textures;
}

static int count_terms(fm_term *term, uint64_t mark)
{
    if (!term || term->mark == mark)
        return 0;
    term->mark = mark;
    return 1 + count_terms(term->in[0], mark) + count_terms(term->in[1], mark) +
           count_terms(term->in[2], mark);
}

fm_term *fm_choose_cut(fm_term *term)
{
    fm_term *cut = NULL;
    int most = 1;
    for (int i = 0; i < 3 && term->in[i]; i++) {
        int size =
            count_terms(term->in[i], ++term->shop->mark) + (term->in[i]->form == FM_TERM_GATHER);
        if (size > most)
            most = size, cut = term->in[i];
    }
    /* A view may be far larger than what it shows. */
    while (cut && cut->form == FM_TERM_VIEW && cut->in[0]->in[0])
        cut = cut->in[0];
    return cut;
}

fm_term *fm_list_steps(fm_fusion *f)
{
    enum {
        UNITS_FOR_THE_COMPILER = 3
    };
    fm_workshop *shop = f->roots[0]->shop;
    const fm_view whole = fm_whole_view(&f->roots[0]->shape);
    lister l = { f, shop, .positions = fm_count_of(&whole.shape) };
    shop->mark++;
    f->step_count = 0;
    for (int i = 0; i < 2 && f->roots[i]; i++)
        f->last_steps[i] = add_step(&l, f->roots[i], &whole);
    if (l.blocker)
        return l.blocker;

    if (f->storage.ndim == 0)
        f->storage = choose_storage(shop, f);
    size_t textures = list_inputs(f);
    if (f->input_count > FM_MAX_ARRAYS ||
        textures + UNITS_FOR_THE_COMPILER > (size_t)shop->device->caps.texture_units)
        l.blocker = fm_choose_cut(f->roots[0]);
    bool has_new_inputs = false;
    for (int i = 0; i < f->step_count && !l.blocker; i++) {
        fm_term *listed = f->steps[i].term;
        listed->was_computed |= listed->holders > 0;
        keep_indices_exact(shop, f, &f->steps[i]);
        has_new_inputs |= f->steps[i].term != listed;
    }
    if (has_new_inputs)
        list_inputs(f);
    return l.blocker;
}
