/* Algebra that changes no result. Floats allow little of it: even x - x may be NaN. */
#include "lang/graph/graph.h"

static bool are_opposite(const fm_node *a, const fm_node *b)
{
    return (a->op == FM_OP_NOT && a->in[0] == b) || (b->op == FM_OP_NOT && b->in[0] == a);
}

/* Whether `term` is among the last few of a || b || c, or of a && b && c. */
static bool ends_with(const fm_node *chain, fm_op op, const fm_node *term)
{
    for (int depth = 0; depth < 16 && chain->op == op; depth++, chain = chain->in[0])
        if (chain->in[0] == term || chain->in[1] == term)
            return true;
    return chain == term;
}

static fm_node *simplify_logic(fm_graph *g, fm_op op, fm_node *a, fm_node *b)
{
    if (op == FM_OP_XOR)
        return fm_equals(b, 0) ? a : fm_equals(b, 1) ? fm_not(g, a) : NULL;
    bool deciding = op == FM_OP_OR;
    if (fm_equals(b, deciding) || are_opposite(a, b))
        return fm_truth(g, deciding);
    return fm_is_constant(b) || ends_with(a, op, b) ? a : NULL;
}

static fm_node *simplify_selection(fm_graph *g, fm_node *condition, fm_node *yes, fm_node *no)
{
    if (fm_is_constant(condition) || yes == no)
        return fm_equals(condition, 1) ? yes : no;
    if (condition->op == FM_OP_NOT)
        return fm_select(g, condition->in[0], no, yes);
    if (yes->op == FM_OP_SELECT && yes->in[0] == condition)
        return fm_select(g, condition, yes->in[1], no);
    if (no->op == FM_OP_SELECT && no->in[0] == condition)
        return fm_select(g, condition, yes, no->in[2]);
    if (yes->kind != FM_BOOLEAN)
        return NULL;
    if (fm_equals(yes, 1) || yes == condition)
        return fm_or(g, condition, no);
    if (fm_equals(no, 0) || no == condition)
        return fm_and(g, condition, yes);
    if (fm_equals(yes, 0))
        return fm_and(g, fm_not(g, condition), no);
    return fm_equals(no, 1) ? fm_or(g, fm_not(g, condition), yes) : NULL;
}

static fm_node *simplify_real(fm_graph *g, fm_op op, fm_node *a, fm_node *b)
{
    bool scales = op == FM_OP_MULTIPLY || op == FM_OP_DIVIDE;
    if (scales && (fm_equals(b, 1) || fm_equals(b, -1)))
        return b->number > 0 ? a : fm_negate(g, a);
    if (op == FM_OP_MULTIPLY && (fm_equals(a, 1) || fm_equals(a, -1)))
        return fm_multiply(g, b, a);
    if (op == FM_OP_ADD && b->op == FM_OP_NEGATE)
        return fm_subtract(g, a, b->in[0]);
    if (op == FM_OP_ADD && a->op == FM_OP_NEGATE)
        return fm_subtract(g, b, a->in[0]);
    return NULL;
}

/* So far from the ends of the exact range that sums of them may be regrouped. */
static bool is_small(const fm_graph *g, const fm_node *node)
{
    double most = g->unit->target->exact_range / 4.0;
    return node->kind == FM_SIGNED && fm_always_within(node, -most, most);
}

/* Whether it is `x op constant`, and small. */
static bool has_constant(const fm_graph *g, const fm_node *node, fm_op op)
{
    return node->op == op && fm_is_constant(node->in[1]) && is_small(g, node) &&
           is_small(g, node->in[0]);
}

/* Constants move outward and merge, so that neighbouring threads' indices come to look alike. */
static fm_node *simplify_sum(fm_graph *g, fm_op op, fm_node *a, fm_node *b)
{
    if (fm_equals(b, 0))
        return a;
    if (op == FM_OP_SUBTRACT && a == b)
        return fm_constant(g, a->kind, 0);
    if (!is_small(g, a) || !is_small(g, b))
        return NULL;
    if (op == FM_OP_SUBTRACT && fm_is_constant(b))
        return fm_add(g, a, fm_negate(g, b));
    if (has_constant(g, a, FM_OP_ADD) && fm_is_constant(b))
        return fm_add(g, a->in[0], fm_add(g, a->in[1], b));
    if (has_constant(g, a, FM_OP_ADD))
        return fm_add(g, fm_apply(g, op, a->in[0], b), a->in[1]);
    if (has_constant(g, b, FM_OP_ADD))
        return fm_apply(g, op, fm_apply(g, op, a, b->in[0]), b->in[1]);
    return NULL;
}

static fm_node *simplify_product(fm_graph *g, fm_node *a, fm_node *b)
{
    if (!fm_is_constant(b))
        return NULL;
    if (b->number == 0 || b->number == 1)
        return b->number == 0 ? b : a;
    double most = g->unit->target->exact_range / 4.0 / fabs(b->number);
    if (!fm_always_within(a, -most, most))
        return NULL;
    if (has_constant(g, a, FM_OP_ADD) && fm_always_within(a->in[0], -most, most))
        return fm_add(g, fm_multiply(g, a->in[0], b), fm_multiply(g, a->in[1], b));
    if (has_constant(g, a, FM_OP_MULTIPLY))
        return fm_multiply(g, a->in[0], fm_multiply(g, a->in[1], b));
    return NULL;
}

/* 2x + 1 < 8 becomes x < 4, as 2x < 8 does. */
static fm_node *simplify_less(fm_graph *g, fm_node *a, fm_node *b)
{
    if (a == b)
        return fm_truth(g, false);
    if (fm_is_constant(a) && is_small(g, a))
        return fm_not(g, fm_less(g, b, fm_int(g, a->number + 1)));
    if (!fm_is_constant(b) || !is_small(g, b))
        return NULL;
    if (has_constant(g, a, FM_OP_ADD))
        return fm_less(g, a->in[0], fm_subtract(g, b, a->in[1]));
    if (has_constant(g, a, FM_OP_MULTIPLY) && a->in[1]->number > 0)
        return fm_less(g, a->in[0], fm_int(g, ceil(b->number / a->in[1]->number)));
    return NULL;
}

static bool is_at_most(const fm_node *a, const fm_node *b)
{
    return a == b || (!b->follows_launch && fm_always_within(a, -HUGE_VAL, b->range.low));
}

static fm_node *simplify_whole(fm_graph *g, const fm_node *node, fm_node *a, fm_node *b)
{
    switch (node->op) {
    case FM_OP_ABS:
        return a->kind == FM_UNSIGNED || fm_always_within(a, 0, HUGE_VAL) ? a : NULL;
    case FM_OP_NEGATE:
        return has_constant(g, a, FM_OP_ADD) ? fm_subtract(g, fm_negate(g, a->in[0]), a->in[1])
                                             : NULL;
    case FM_OP_ADD:
    case FM_OP_SUBTRACT:
        return simplify_sum(g, node->op, a, b);
    case FM_OP_MULTIPLY:
        return simplify_product(g, a, b);
    case FM_OP_QUOTIENT:
        return fm_equals(b, 1) ? a : NULL;
    case FM_OP_REMAINDER:
        return fm_equals(node->in[2], 0) ? a : fm_equals(b, 1) ? fm_constant(g, a->kind, 0) : NULL;
    case FM_OP_MIN:
        return is_at_most(a, b) ? a : is_at_most(b, a) ? b : NULL;
    case FM_OP_MAX:
        return is_at_most(a, b) ? b : is_at_most(b, a) ? a : NULL;
    case FM_OP_LESS:
        return simplify_less(g, a, b);
    case FM_OP_AT_MOST:
        return fm_not(g, fm_less(g, b, a));
    case FM_OP_EQUAL:
        return a == b ? fm_truth(g, true) : NULL;
    default:
        return NULL;
    }
}

static bool commutes(fm_op op)
{
    return (op >= FM_OP_AND && op <= FM_OP_ADD) || op == FM_OP_MULTIPLY || op == FM_OP_EQUAL;
}

fm_node *fm_simplify(fm_graph *g, fm_node *wanted)
{
    fm_op op = wanted->op;
    if (op > FM_OP_CONVERT)
        return NULL;
    fm_node *a = wanted->in[0], *b = wanted->in[1];
    if (op == FM_OP_SELECT)
        return simplify_selection(g, a, b, wanted->in[2]);
    if (op == FM_OP_CONVERT)
        return a->kind == wanted->kind ? a : NULL;
    if ((op == FM_OP_NEGATE || op == FM_OP_NOT) && a->op == op)
        return a->in[0];
    if (a->kind == FM_REAL)
        return b ? simplify_real(g, op, a, b) : NULL;
    if (commutes(op) && fm_is_constant(a))
        return fm_apply(g, op, b, a);
    if (a->kind == FM_BOOLEAN)
        return op == FM_OP_NOT || op == FM_OP_EQUAL ? NULL : simplify_logic(g, op, a, b);
    return simplify_whole(g, wanted, a, b);
}
