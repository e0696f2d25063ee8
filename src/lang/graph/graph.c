#include "lang/graph/graph.h"

#include <string.h>

/* Their bits, so that NaN equals itself and -0 differs from 0. */
static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static bool are_equal(const fm_node *a, const fm_node *b)
{
    return a->op == b->op && a->kind == b->kind && a->detail == b->detail && a->about == b->about &&
           bits_of(a->number) == bits_of(b->number) && memcmp(a->in, b->in, sizeof a->in) == 0;
}

static fm_node **bucket_of(const fm_graph *g, const fm_node *node)
{
    uint64_t hash = (uint64_t)node->op + 64 * (uint64_t)node->detail + (uintptr_t)node->about +
                    bits_of(node->number) + (bits_of(node->number) >> 32);
    for (int i = 0; i < FM_MOST_OPERANDS && node->in[i]; i++)
        hash = hash * 1000003 + (uint64_t)node->in[i]->index;
    return &g->buckets[(hash * 0x9E3779B97F4A7C15U >> 32) & (g->bucket_count - 1)];
}

static void remember(fm_graph *g, fm_node *node)
{
    fm_node **bucket = bucket_of(g, node);
    node->same_hash = *bucket;
    *bucket = node;
}

static void grow_buckets(fm_graph *g)
{
    fm_node **old = g->buckets;
    size_t old_count = g->bucket_count;
    g->bucket_count = FM_MAX(256, 4 * old_count);
    g->buckets = FM_NEW(g->unit, g->buckets, g->bucket_count);
    for (size_t i = 0; i < old_count; i++) {
        for (fm_node *node = old[i], *next; node; node = next) {
            next = node->same_hash;
            remember(g, node);
        }
    }
}

/* A node in a closed region was not always computed, and its range rests on what was known there.
 */
static fm_node *find_equal(fm_graph *g, const fm_node *wanted)
{
    if ((size_t)g->count >= g->bucket_count)
        grow_buckets(g);
    for (fm_node **link = bucket_of(g, wanted); *link;) {
        if ((*link)->region && (*link)->region->last)
            *link = (*link)->same_hash;
        else if (are_equal(*link, wanted))
            return *link;
        else
            link = &(*link)->same_hash;
    }
    return NULL;
}

static fm_node *add(fm_graph *g, const fm_node *wanted)
{
    fm_node *node = FM_NEW(g->unit, node, 1);
    *node = *wanted;
    node->index = g->count++;
    node->next = NULL;
    node->region = fm_is_leaf(node) ? NULL : g->region;
    if (fm_is_leaf(node))
        return node;
    *(g->last ? &g->last->next : &g->first) = node;
    if (g->region) {
        g->region->size += fm_cost(g->unit->target, node);
        g->region->work += fm_cost(g->unit->target, node);
    }
    return g->last = node;
}

static fm_node *find_or_add(fm_graph *g, const fm_node *wanted)
{
    fm_node *node = find_equal(g, wanted);
    if (!node)
        remember(g, node = add(g, wanted));
    return node;
}

fm_node *fm_constant(fm_graph *g, fm_kind kind, double number)
{
    fm_node wanted = { FM_OP_CONSTANT, kind, .number = kind == FM_REAL ? number : number + 0 };
    wanted.range = isfinite(number) ? (fm_interval){ number, number } : fm_whole_range(kind);
    return find_or_add(g, &wanted);
}

fm_node *fm_make(fm_graph *g, fm_node wanted)
{
    fm_spend(g->unit, 1);
    if (fm_is_leaf(&wanted))
        return find_or_add(g, &wanted);
    for (int i = 0; i < FM_MOST_OPERANDS && wanted.in[i]; i++)
        wanted.in[i] = fm_settled(g, wanted.in[i]);
    if (wanted.op >= FM_OP_ARRAY)
        return add(g, &wanted);

    double value;
    if (fm_evaluate(g->unit->target, &wanted, &value))
        return fm_constant(g, wanted.kind, value);
    fm_node *simpler = fm_simplify(g, &wanted);
    if (simpler)
        return simpler;
    if (wanted.op != FM_OP_UNIFORM) { /* whose range is its value */
        wanted.range = fm_find_range(g->unit->target, &wanted);
        wanted.follows_launch = false;
    }
    for (int i = 0; i < FM_MOST_OPERANDS && wanted.in[i] && wanted.op <= FM_OP_CONVERT; i++)
        wanted.follows_launch |= wanted.in[i]->follows_launch;
    fm_node *node = find_or_add(g, &wanted);
    fm_narrow(g, node, wanted.range, wanted.follows_launch);
    return fm_settled(g, node);
}

fm_node *fm_parameter(fm_graph *g, const char *name, fm_interval range, bool follows_launch)
{
    /* The range is part of its identity, since each loop has its own for one name. */
    return fm_make(g,
                   (fm_node){ FM_OP_PARAMETER, FM_SIGNED, .detail = (int)fmin(range.low, INT32_MAX),
                              range.high, fm_name_of(g->unit, "%s", name), .range = range,
                              .follows_launch = follows_launch });
}

fm_node *fm_shape_number(fm_graph *g, const char *what, const char *array, size_t value)
{
    double number = (double)FM_MIN(value, INT32_MAX);
    if (g->unit->strategy.fixes_shapes)
        return fm_int(g, number);
    return fm_parameter(g, fm_name_of(g->unit, "fm_%s_of_%s", what, array)->text,
                        (fm_interval){ number, number }, true);
}

fm_region *fm_open_region(fm_graph *g, fm_region_form form, fm_node *operand)
{
    fm_region *region = FM_NEW(g->unit, region, 1);
    *region = (fm_region){ form, g->region, .facts_before = g->facts.count, .turns = { 1, 1 } };
    region->head = fm_make(g, (fm_node){ FM_OP_REGION, .in = { operand }, .about = region });
    return g->region = region;
}

void fm_close_region(fm_graph *g)
{
    fm_region *region = g->region, *outer = region->outer;
    fm_forget_facts(g, region->facts_before);
    region->last = g->last;
    g->region = outer;
    if (!outer)
        return;
    bool repeats = region->form != FM_BRANCH;
    outer->size += region->size;
    outer->inner_loops += region->inner_loops + repeats;
    outer->work += fmax(1, region->turns.high) * (region->work + repeats);
    outer->inner_turns += (region->turns.high + repeats) * (region->inner_turns + repeats);
}

fm_node *fm_carry(fm_graph *g, fm_node *initial, fm_interval range)
{
    return fm_make(
        g,
        (fm_node){
            FM_OP_CARRIED, initial->kind, { initial }, .length = initial->length, .range = range });
}

void fm_continue_while(fm_graph *g, fm_node *condition)
{
    g->region->test = fm_make(g, (fm_node){ FM_OP_WHILE, .in = { condition } });
    fm_assume(g, condition, true);
}

int fm_cost(const fm_target *target, const fm_node *node)
{
    enum {
        UNPACKING = 12
    };
    const fm_function *function = node->about;
    switch (node->op) {
    case FM_OP_CALL:
        return function - fm_functions < FM_MEASURED_FUNCTIONS &&
                       target->trusted >> (function - fm_functions) & 1
                   ? 2
                   : function->cost;
    case FM_OP_READ:
    case FM_OP_FETCH:
        return (node->op == FM_OP_READ ? 5 : 3) + (target->has_float_textures ? 0 : UNPACKING);
    case FM_OP_QUOTIENT:
    case FM_OP_OVERFLOWS:
        return 4;
    default:
        return !fm_is_leaf(node) && node->op != FM_OP_CHANNEL && node->op != FM_OP_UNIFORM &&
               node->op < FM_OP_REGION;
    }
}
