/* Reads of inputs. Where their elements lie is for the expansion to work out. */
#include "lang/lower/lower.h"

void fm_require_exact(fm_lowering *l, const fm_token *at, const fm_form *form, bool is_flat)
{
    const fm_target *target = l->unit->target;
    const size_t *size = form->layout.size;
    size_t largest = is_flat ? form->layout.count : FM_MAX(size[0], FM_MAX(size[1], size[2]));
    if (largest > (size_t)target->exact_range)
        fm_refuse(l->unit, at->offset, FM_E_RANGE,
                  "an index here can reach %zu, and under profile %s whole numbers are exact only "
                  "up to %d. Give the array more and shorter axes%s",
                  largest - 1, target->profile, target->exact_range,
                  l->unit->source->is_generated ? ""
                                                : ", or use a() and a_near(), which have no limit");
}

static fm_node *size_of(fm_lowering *l, const char *array, const fm_form *form, int axis)
{
    static const char *const names[] = { "size_x", "size_y", "size_z" };
    return fm_shape_number(l->g, names[axis], array, form->layout.size[axis]);
}

fm_value fm_lower_sizes(fm_lowering *l, int input)
{
    const fm_source *source = l->unit->source;
    const fm_form *form = input < 0 ? l->unit->launch->outputs : &l->unit->launch->inputs[input];
    fm_value sizes = fm_new_value(l, 3);
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = axis >= form->ndim
                          ? fm_int(l->g, 1)
                          : size_of(l, input < 0 ? source->outputs[0] : source->inputs[input].name,
                                    form, axis);
    return sizes;
}

fm_node *fm_thread_along(fm_lowering *l, int axis)
{
    const fm_form *form = l->unit->launch->outputs;
    if (axis >= form->ndim)
        return fm_int(l->g, 0);
    return fm_make(l->g, (fm_node){ FM_OP_THREAD, FM_SIGNED, .detail = axis,
                                    .range = { 0, fmax(0, (double)form->layout.size[axis] - 1) },
                                    .follows_launch = !l->unit->strategy.fixes_shapes });
}

static fm_node *neighbour_is_outside(fm_lowering *l, int axis, fm_node *offset)
{
    fm_graph *g = l->g;
    if (fm_equals(offset, 0))
        return fm_truth(g, false);
    if (l->unit->launch->outputs->layout.size[axis] > (size_t)l->unit->target->exact_range)
        return fm_make(g, (fm_node){ FM_OP_STRAYS, FM_BOOLEAN, { offset }, axis });
    /* Their sum could overflow. */
    fm_node *thread = fm_thread_along(l, axis), *size = fm_lower_sizes(l, -1)[axis];
    return fm_or(g, fm_less(g, offset, fm_negate(g, thread)),
                 fm_at_most(g, fm_subtract(g, size, thread), offset));
}

static void check_read(fm_lowering *l, const fm_expression *call, const fm_node *read)
{
    fm_graph *g = l->g;
    const char *name = l->unit->source->inputs[read->detail].name;
    const fm_form *form = &l->unit->launch->inputs[read->detail];
    fm_node *outside = fm_truth(g, false);
    for (int axis = 0; axis < 3 && read->in[axis]; axis++) {
        fm_node *index = read->in[axis];
        if (read->number == FM_READ_NEAR)
            outside = fm_or(g, outside, neighbour_is_outside(l, axis, index));
        else if (read->number == FM_READ_FLAT)
            outside =
                fm_is_outside(g, index, fm_shape_number(g, "count", name, form->layout.count));
        else
            outside = fm_or(g, outside, fm_is_outside(g, index, size_of(l, name, form, axis)));
    }
    fm_check(l, outside, read->number == FM_READ_NEAR ? FM_NEIGHBOUR_OUTSIDE : FM_READS_OUTSIDE,
             call->token, name, read->in);
}

fm_node *fm_lower_read(fm_lowering *l, const fm_expression *call)
{
    int input = call->symbol->number, count = 0;
    const fm_form *form = &l->unit->launch->inputs[input];
    for (const fm_expression *index = call->first; index; index = index->next)
        count++;
    fm_reading reading = count == 0                              ? FM_READ_OWN
                         : call->symbol->role == FM_IS_NEIGHBOUR ? FM_READ_NEAR
                         : count == form->ndim                   ? FM_READ_AT
                                                                 : FM_READ_FLAT;
    if (reading >= FM_READ_AT)
        fm_require_exact(l, call->token, form, reading == FM_READ_FLAT);

    fm_node read = { FM_OP_READ, call->type->kind, .detail = input, reading };
    for (const fm_expression *index = call->first; index; index = index->next)
        read.in[--count] = fm_keep_exact(l, *fm_lower_expression(l, index), index->token);
    if (l->unit->source->inputs[input].edge == FM_EDGE_ERROR)
        check_read(l, call, &read);
    return fm_make(l->g, read);
}
