/* Chips disagree on how to divide negative ints, so only their sizes are divided. */
#include "lang/graph/graph.h"

fm_division fm_divide_sizes(fm_graph *g, fm_node *a, fm_node *b)
{
    fm_node *quotient = fm_apply(g, FM_OP_QUOTIENT, a, b);
    return (fm_division){ quotient,
                          fm_make(g, (fm_node){ FM_OP_REMAINDER, a->kind, { a, b, quotient } }) };
}

static fm_node *negated_if(fm_graph *g, fm_node *condition, fm_node *number)
{
    return fm_select(g, condition, fm_negate(g, number), number);
}

fm_division fm_divide_whole(fm_graph *g, fm_node *a, fm_node *b, bool floors)
{
    if (a->kind == FM_UNSIGNED)
        return fm_divide_sizes(g, a, b);
    fm_node *zero = fm_int(g, 0), *size = fm_abs(g, b);
    fm_node *a_is_negative = fm_less(g, a, zero), *b_is_negative = fm_less(g, b, zero);
    fm_node *signs_differ = fm_apply(g, FM_OP_XOR, a_is_negative, b_is_negative);
    fm_division sizes = fm_divide_sizes(g, fm_abs(g, a), size);
    fm_node *quotient = negated_if(g, signs_differ, sizes.quotient);
    if (!floors)
        return (fm_division){ quotient, negated_if(g, a_is_negative, sizes.remainder) };

    fm_node *was_rounded_up = fm_and(g, signs_differ, fm_less(g, zero, sizes.remainder));
    fm_node *rest =
        fm_select(g, was_rounded_up, fm_subtract(g, size, sizes.remainder), sizes.remainder);
    if (size->range.low >= 0)
        fm_narrow(g, rest, (fm_interval){ 0, size->range.high - 1 }, size->follows_launch);
    quotient = fm_select(g, was_rounded_up, fm_add(g, quotient, fm_int(g, -1)), quotient);
    return (fm_division){ quotient, negated_if(g, b_is_negative, rest) };
}
