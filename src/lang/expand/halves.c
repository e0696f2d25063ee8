/* With 2 x 2 cells in a texel, half of a coordinate finds the texel and its parity the channel.
 * Halving term by term shows which of them are the same for several lanes. */
#include "lang/expand/expansion.h"

static fm_node *less_twice(fm_graph *g, fm_node *number, fm_node *half)
{
    return fm_subtract(g, number, fm_multiply(g, half, fm_int(g, 2)));
}

static fm_division of_sum(fm_graph *g, fm_op op, fm_division a, fm_division b)
{
    fm_node *one = fm_int(g, 1);
    fm_node *carry =
        op == FM_OP_ADD
            ? fm_multiply(g, a.remainder, b.remainder)
            : fm_negate(g, fm_multiply(g, fm_subtract(g, one, a.remainder), b.remainder));
    return (fm_division){ fm_add(g, fm_apply(g, op, a.quotient, b.quotient), carry),
                          less_twice(g, fm_apply(g, op, a.remainder, b.remainder), carry) };
}

static fm_division halve(fm_graph *g, fm_node *number, int depth)
{
    fm_node *const *in = number->in, *zero = fm_int(g, 0), *half = NULL;
    fm_op op = depth > 0 ? number->op : FM_OP_CONSTANT;
    if (op == FM_OP_MULTIPLY && fm_is_constant(in[1]) && fmod(in[1]->number, 2) == 0 &&
        fm_lies_within(number, -INT32_MAX, INT32_MAX))
        return (fm_division){ fm_multiply(g, in[0], fm_int(g, in[1]->number / 2)), zero };

    /* A sum that may have wrapped has the whole range. */
    if ((op == FM_OP_ADD || op == FM_OP_SUBTRACT || op == FM_OP_NEGATE) &&
        fm_lies_within(number, -INT32_MAX, INT32_MAX)) {
        fm_division a = halve(g, in[1] ? in[0] : zero, depth - 1);
        fm_division b = halve(g, in[1] ? in[1] : in[0], depth - 1);
        if (fm_is_constant(a.remainder) || fm_is_constant(b.remainder))
            return of_sum(g, op == FM_OP_ADD ? op : FM_OP_SUBTRACT, a, b);
    } else if (op == FM_OP_SELECT) {
        fm_division yes = halve(g, in[1], depth - 1), no = halve(g, in[2], depth - 1);
        return (fm_division){ fm_select(g, in[0], yes.quotient, no.quotient),
                              fm_select(g, in[0], yes.remainder, no.remainder) };
    } else if (op == FM_OP_MIN || op == FM_OP_MAX) {
        half = fm_apply(g, op, halve(g, in[0], depth - 1).quotient,
                        halve(g, in[1], depth - 1).quotient);
    }
    if (!half)
        half = fm_apply(g, FM_OP_SHIFT_RIGHT, number, fm_int(g, 1));
    fm_node *parity = less_twice(g, number, half);
    fm_narrow(g, parity, (fm_interval){ 0, 1 }, false);
    return (fm_division){ half, parity };
}

fm_division fm_halve(fm_graph *g, fm_node *number)
{
    enum {
        DEEPEST = 7
    };
    return halve(g, number, DEEPEST);
}

fm_division fm_divide_keeping_parity(fm_graph *g, fm_node *a, fm_node *b)
{
    if (g->unit->strategy.lanes == 1 || !fm_is_constant(b) || fmod(b->number, 2) != 0)
        return fm_divide_sizes(g, a, b);
    fm_division halves = fm_halve(g, a);
    fm_division result = fm_divide_sizes(g, halves.quotient, fm_int(g, b->number / 2));
    result.remainder = fm_add(g, fm_multiply(g, result.remainder, fm_int(g, 2)), halves.remainder);
    return result;
}
