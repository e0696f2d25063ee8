/* The edge rules, along one axis. */
#include "lang/expand/expansion.h"

/* For arithmetic on positions. Unless the axis is too long for an int, its run is 1, and a position
 * is just its high part. */
typedef struct ruler {
    fm_graph *g;
    fm_node *run;
    fm_position size;
} ruler;

static bool is_plain(const ruler *r)
{
    return fm_equals(r->run, 1);
}

static fm_position position_of(const ruler *r, fm_node *place)
{
    if (is_plain(r))
        return (fm_position){ place, fm_int(r->g, 0) };
    fm_division parts = fm_divide_whole(r->g, place, r->run, true);
    return (fm_position){ parts.quotient, parts.remainder };
}

static fm_position pick(const ruler *r, fm_node *condition, fm_position yes, fm_position no)
{
    return (fm_position){ fm_select(r->g, condition, yes.high, no.high),
                          fm_select(r->g, condition, yes.low, no.low) };
}

static fm_position combine(const ruler *r, fm_op op, fm_position a, fm_position b)
{
    fm_graph *g = r->g;
    fm_position rough = { fm_apply(g, op, a.high, b.high), fm_apply(g, op, a.low, b.low) };
    if (is_plain(r))
        return rough;
    bool adds = op == FM_OP_ADD;
    fm_position carried = { fm_apply(g, op, rough.high, fm_int(g, 1)),
                            fm_apply(g, adds ? FM_OP_SUBTRACT : FM_OP_ADD, rough.low, r->run) };
    return pick(r, adds ? fm_at_most(g, r->run, rough.low) : fm_less(g, rough.low, fm_int(g, 0)),
                carried, rough);
}

/* For a position that is no more than one lap outside. */
static fm_position meet_edge(const ruler *r, fm_edge edge, fm_position at, fm_node **is_outside)
{
    fm_graph *g = r->g;
    fm_position minus_one = position_of(r, fm_int(g, -1)),
                last = combine(r, FM_OP_ADD, r->size, minus_one);
    if (edge == FM_EDGE_CLAMP && is_plain(r))
        return position_of(r, fm_min(g, fm_max(g, at.high, fm_int(g, 0)), last.high));

    fm_node *is_before = fm_less(g, at.high, fm_int(g, 0));
    fm_node *is_not_after =
        fm_or(g, fm_less(g, at.high, r->size.high),
              fm_and(g, fm_less(g, at.low, r->size.low), fm_equal(g, at.high, r->size.high)));
    if (edge == FM_EDGE_ERROR || edge == FM_EDGE_ZERO) {
        *is_outside = fm_or(g, *is_outside, fm_or(g, is_before, fm_not(g, is_not_after)));
        return at;
    }
    fm_position before = position_of(r, fm_int(g, 0)), after = last;
    if (edge == FM_EDGE_WRAP) {
        before = combine(r, FM_OP_ADD, at, r->size);
        after = combine(r, FM_OP_SUBTRACT, at, r->size);
    } else if (edge == FM_EDGE_REFLECT) {
        before = combine(r, FM_OP_SUBTRACT, minus_one, at);
        after = combine(r, FM_OP_SUBTRACT, last, combine(r, FM_OP_SUBTRACT, at, r->size));
    }
    return pick(r, is_before, before, pick(r, is_not_after, at, after));
}

static bool repeats(fm_edge edge)
{
    return edge == FM_EDGE_WRAP || edge == FM_EDGE_REFLECT;
}

/* An offset that leads to the same element, and can be added to a place without overflow. */
static fm_node *within_one_lap(fm_graph *g, const fm_axis_measures *axis, fm_edge edge,
                               fm_node *offset)
{
    fm_node *size = axis->size, *zero = fm_int(g, 0);
    double length = (double)axis->length, limit = g->unit->target->exact_range;
    double shortest = fm_is_constant(size) ? length : 1;
    if (length > limit || fm_always_within(offset, -shortest, shortest))
        return offset;
    if (!repeats(edge))
        return fm_lies_within(offset, length - limit, limit - length)
                   ? offset
                   : fm_min(g, fm_max(g, offset, fm_negate(g, size)), size);
    fm_division laps = fm_divide_sizes(g, fm_abs(g, offset), size);
    fm_node *rest = laps.remainder;
    if (edge == FM_EDGE_REFLECT) { /* whose pattern repeats every second lap */
        fm_node *is_even =
            fm_equal(g, fm_divide_sizes(g, laps.quotient, fm_int(g, 2)).remainder, zero);
        rest = fm_select(g, is_even, rest, fm_subtract(g, rest, size));
    }
    return fm_select(g, fm_less(g, offset, zero), fm_negate(g, rest), rest);
}

/* From a place that fits an int. */
static fm_position in_runs(fm_graph *g, const fm_axis_measures *axis, fm_edge edge, fm_node *place,
                           fm_node **is_outside)
{
    const ruler r = { g, fm_int(g, 1), { axis->size, fm_int(g, 0) } };
    place = meet_edge(&r, edge, position_of(&r, place), is_outside).high;
    if (axis->has_one_run)
        return (fm_position){ fm_int(g, 0), place };
    fm_division parts = fm_divide_keeping_parity(g, place, axis->run);
    return (fm_position){ parts.quotient, parts.remainder };
}

fm_position fm_find_index(fm_graph *g, const fm_axis_measures *axis, fm_edge edge, fm_node *index,
                          fm_node **is_outside)
{
    return in_runs(g, axis, edge, repeats(edge) ? within_one_lap(g, axis, edge, index) : index,
                   is_outside);
}

fm_position fm_find_neighbour(fm_expansion *x, int lane, int along, fm_edge edge, fm_node *offset,
                              fm_node **is_outside)
{
    fm_graph *g = x->g;
    const fm_axis_measures *axis = &x->output.axes[along];
    const fm_lane *own = &x->lanes[lane];
    if (fm_equals(offset, 0))
        return own->places[along];
    offset = within_one_lap(g, axis, edge, offset);
    if (!axis->long_run)
        return in_runs(g, axis, edge, fm_add(g, own->thread[along], offset), is_outside);

    if (!x->unit->strategy.fixes_shapes) {
        x->unit->strategy.fixes_shapes = true;
        fm_try_again(x->unit);
    }
    size_t whole_runs = axis->length / axis->long_run;
    const ruler r = { g,
                      axis->run,
                      { fm_int(g, (double)whole_runs),
                        fm_int(g, (double)(axis->length % axis->long_run)) } };
    return meet_edge(&r, edge, combine(&r, FM_OP_ADD, own->places[along], position_of(&r, offset)),
                     is_outside);
}
