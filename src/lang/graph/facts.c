/* What a condition tells about the numbers in it: within `if (i > 0)`, i - 1 is not negative. */
#include "lang/graph/graph.h"

/* What to put back. */
typedef struct fact {
    fm_node *node;
    fm_interval range;
    bool follows_launch;
} fact;

static void learn(fm_graph *g, fm_node *node, fm_interval range, bool follows_launch)
{
    fact *earlier = FM_NEW(g->unit, earlier, 1);
    *earlier = (fact){ node, node->range, node->follows_launch };
    fm_append(g->unit, &g->facts, earlier);
    node->range = range;
    node->follows_launch = follows_launch;
}

void fm_narrow(fm_graph *g, fm_node *node, fm_interval range, bool follows_launch)
{
    range = (fm_interval){ fmax(range.low, node->range.low), fmin(range.high, node->range.high) };
    if (range.low <= range.high && !fm_lies_within(node, range.low, range.high))
        learn(g, node, range, follows_launch || node->follows_launch);
}

void fm_forget_facts(fm_graph *g, int kept)
{
    while (g->facts.count > kept) {
        const fact *earlier = g->facts.items[--g->facts.count];
        earlier->node->range = earlier->range;
        earlier->node->follows_launch = earlier->follows_launch;
    }
}

/* a + gap <= b */
static void order(fm_graph *g, fm_node *a, fm_node *b, int gap)
{
    fm_narrow(g, a, (fm_interval){ -HUGE_VAL, b->range.high - gap }, b->follows_launch);
    fm_narrow(g, b, (fm_interval){ a->range.low + gap, HUGE_VAL }, a->follows_launch);
}

static void keep_apart(fm_graph *g, fm_node *a, fm_node *b)
{
    if (b->range.low == b->range.high && a->range.low == b->range.low)
        order(g, b, a, 1);
    else if (b->range.low == b->range.high && a->range.high == b->range.low)
        order(g, a, b, 1);
}

static void assume(fm_graph *g, fm_node *condition, bool holds, int depth)
{
    if (fm_always_within(condition, holds, holds) || fm_is_constant(condition) || depth == 0)
        return;
    learn(g, condition, (fm_interval){ holds, holds }, false);
    fm_node *a = condition->in[0], *b = condition->in[1];
    if (condition->op == FM_OP_NOT) {
        assume(g, a, !holds, depth - 1);
    } else if (condition->op == (holds ? FM_OP_AND : FM_OP_OR)) {
        assume(g, a, holds, depth - 1);
        assume(g, b, holds, depth - 1);
    } else if (condition->op == FM_OP_LESS && fm_is_whole(a->kind)) {
        order(g, holds ? a : b, holds ? b : a, holds);
    } else if (condition->op == FM_OP_EQUAL && fm_is_whole(a->kind) && holds) {
        order(g, a, b, 0);
        order(g, b, a, 0);
    } else if (condition->op == FM_OP_EQUAL && fm_is_whole(a->kind)) {
        keep_apart(g, a, b);
        keep_apart(g, b, a);
    }
}

void fm_assume(fm_graph *g, fm_node *condition, bool holds)
{
    enum {
        DEEPEST = 12 /* or a long chain of conditions would cost its square */
    };
    assume(g, condition, holds, DEEPEST);
}

static bool is_known(const fm_node *node)
{
    return node->kind != FM_REAL && !node->length && !node->width &&
           fm_always_within(node, node->range.low, node->range.low);
}

fm_node *fm_settled(fm_graph *g, fm_node *node)
{
    while (node->op == FM_OP_SELECT && is_known(node->in[0]) && !is_known(node)) {
        fm_spend(g->unit, 1);
        node = node->in[node->in[0]->range.low == 1 ? 1 : 2];
    }
    return is_known(node) && !fm_is_constant(node) ? fm_constant(g, node->kind, node->range.low)
                                                   : node;
}
