/* Finding the values that a loop only adds to, whose terms may therefore be grouped in blocks. */
#include "lang/expand/expansion.h"

typedef struct trace {
    const fm_region *loop;
    const fm_node **sum_of; /* the carried value that each node is a later state of */
    bool *is_spoilt;        /* of those */
} trace;

static int place(const trace *t, const fm_node *node)
{
    return fm_region_holds(t->loop, node) ? node->index - t->loop->head->index : 0;
}

static const fm_node *sum_of(const trace *t, const fm_node *node)
{
    return t->sum_of[place(t, node)];
}

static void spoil(trace *t, const fm_node *sum)
{
    if (sum)
        t->is_spoilt[place(t, sum)] = true;
}

static bool keeps_it_a_sum(const trace *t, const fm_node *node, int operand)
{
    switch (node->op) {
    case FM_OP_ADD:
        return !sum_of(t, node->in[1 - operand]);
    case FM_OP_SUBTRACT:
        return operand == 0 && !sum_of(t, node->in[1]);
    case FM_OP_SELECT:
        return sum_of(t, node->in[1]) == sum_of(t, node->in[2]);
    default:
        return node->op == FM_OP_CARRIED;
    }
}

fm_list fm_find_sums(fm_unit *unit, const fm_region *loop)
{
    int count = loop->last->index - loop->head->index + 1;
    trace t = { loop, FM_NEW(unit, t.sum_of, count), FM_NEW(unit, t.is_spoilt, count) };
    const fm_node *first = loop->head->next, *end = loop->last->next;
    for (const fm_node *node = first; node != end; node = node->next) {
        bool is_carried = node->op == FM_OP_CARRIED;
        if (is_carried && node->region == loop && node->kind == FM_REAL && !node->length)
            t.sum_of[place(&t, node)] = node;
        for (int i = 0; i < (is_carried ? 1 : FM_MOST_OPERANDS) && node->in[i]; i++) {
            if (sum_of(&t, node->in[i]) && keeps_it_a_sum(&t, node, i))
                t.sum_of[place(&t, node)] = sum_of(&t, node->in[i]);
            else
                spoil(&t, sum_of(&t, node->in[i]));
        }
    }
    for (const fm_node *node = first; node != end; node = node->next) {
        if (node->op == FM_OP_CARRIED && sum_of(&t, node) != sum_of(&t, node->in[1])) {
            spoil(&t, sum_of(&t, node));
            spoil(&t, sum_of(&t, node->in[1]));
        }
    }
    fm_list sums = { 0 };
    for (const fm_node *node = first; node->op == FM_OP_CARRIED; node = node->next)
        if (sum_of(&t, node) && !t.is_spoilt[place(&t, node)])
            fm_append(unit, &sums, node);
    return sums;
}
