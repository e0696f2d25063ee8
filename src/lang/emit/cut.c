/* Where one pass ends and the next begins: around each long loop, and wherever the budget runs
 * out. There the cut goes where the fewest values must be stored. */
#include "lang/emit/emitter.h"

enum {
    UNAFFORDABLE = 1 << 10,
    MOST_SLOW_LOOPS = 13 /* which take llvmpipe a second or two to compile */
};

static void need(fm_emitter *e, fm_list *pending, const fm_node *node)
{
    if (!node || fm_notes(e, node)->is_needed)
        return;
    fm_notes(e, node)->is_needed = true;
    fm_append(e->unit, pending, node);
}

static void find_needed(fm_emitter *e, const fm_list *roots)
{
    fm_list pending = { 0 };
    for (int i = 0; i < roots->count; i++)
        need(e, &pending, roots->items[i]);
    while (pending.count > 0) {
        const fm_node *node = pending.items[--pending.count];
        for (int i = 0; fm_operand(node, i); i++)
            need(e, &pending, fm_operand(node, i));
        if (node->region) {
            need(e, &pending, node->region->head);
            need(e, &pending, node->region->test);
        }
    }
}

static int cost_of_recomputing(const fm_emitter *e, const fm_node *node)
{
    if (fm_block_of_code(node->region))
        return UNAFFORDABLE;
    if (fm_is_carried_across_passes(node))
        return 1;
    /* An array cannot be stored, so a table is always filled again. */
    int cost = node->length ? 0 : fm_cost(e->unit->target, node);
    for (int i = 0; fm_operand(node, i); i++) {
        int own = fm_notes(e, fm_operand(node, i))->recomputing;
        cost = node->length ? FM_MAX(cost, own) : cost + own;
    }
    return FM_MIN(cost, UNAFFORDABLE);
}

bool fm_is_recomputed(const fm_emitter *e, const fm_node *node)
{
    enum {
        CHEAP = 16
    };
    return node->width ||
           (!fm_is_carried_across_passes(node) &&
            fm_notes(e, node)->recomputing <= FM_MIN(CHEAP, e->unit->strategy.budget / 4));
}

/* A node, or a whole branch or loop of the shader: what no cut can divide. */
typedef struct piece {
    const fm_region *loop;
    int cost;
    int slow_loops;
    int64_t crossing; /* the values that a cut before it would store */
    int segment;
} piece;

/* It leaves each node's piece as its `segment`. */
static int find_pieces(fm_emitter *e, piece *pieces)
{
    int count = 0;
    for (const fm_node *node = e->graph->first; node; node = node->next) {
        fm_node_notes *notes = fm_notes(e, node);
        if (!notes->is_needed)
            continue;
        if (!fm_block_of_code(node->region))
            pieces[count++].loop = node->region;
        notes->segment = count - 1;
        notes->recomputing = cost_of_recomputing(e, node);
        pieces[count - 1].cost += fm_cost(e->unit->target, node);
        pieces[count - 1].slow_loops += e->unit->target->compiles_loops_slowly &&
                                        node->op == FM_OP_WHILE && fm_block_of_code(node->region);
    }
    return count;
}

static void count_crossings(fm_emitter *e, piece *pieces, int count, const fm_list *roots)
{
    int *last_use = FM_NEW(e->unit, last_use, e->graph->count);
    for (const fm_node *node = e->graph->first; node; node = node->next) {
        for (int i = 0; fm_notes(e, node)->is_needed && fm_operand(node, i); i++) {
            int *last = &last_use[fm_operand(node, i)->index];
            *last = FM_MAX(*last, fm_is_carried_across_passes(node) && i == 1
                                      ? count
                                      : fm_notes(e, node)->segment);
        }
    }
    for (int i = 0; i < roots->count; i++)
        last_use[((const fm_node *)roots->items[i])->index] = count;
    for (const fm_node *node = e->graph->first; node; node = node->next) {
        int first = fm_notes(e, node)->segment + 1, weight = node->length ? UNAFFORDABLE << 10 : 1;
        if (fm_notes(e, node)->is_needed && last_use[node->index] >= first &&
            !fm_is_recomputed(e, node)) {
            pieces[first].crossing += weight;
            pieces[last_use[node->index] + 1].crossing -= weight;
        }
    }
    for (int i = 1; i < count; i++)
        pieces[i].crossing += pieces[i - 1].crossing;
}

/* The first piece of the next segment. */
static int choose_cut(const piece *pieces, int first, int count, int budget)
{
    int cost = pieces[first].cost, loops = pieces[first].slow_loops, best = 0;
    for (int i = first + 1; i < count; cost += pieces[i++].cost) {
        if (pieces[i].loop != pieces[first].loop)
            return i;
        loops += pieces[i].slow_loops;
        bool is_full = (pieces[i].cost > 0 && cost + pieces[i].cost > budget) ||
                       (pieces[i].slow_loops > 0 && loops > FM_FEW_LOOPS);
        if (cost > 0 && (is_full || cost >= budget / 2) &&
            pieces[i].crossing < UNAFFORDABLE << 10 &&
            (!best || pieces[i].crossing <= pieces[best].crossing))
            best = i;
        if (is_full && best)
            return best;
    }
    return count;
}

static void add_segment(fm_emitter *e, const fm_region *loop)
{
    const fm_segment *before = e->segments.count ? e->segments.items[e->segments.count - 1] : NULL;
    fm_segment *segment = FM_NEW(e->unit, segment, 1);
    *segment = (fm_segment){ before ? before->stage + (!loop || loop != before->loop) : 0, loop };
    fm_append(e->unit, &e->segments, segment);
}

/* An array, a branch or an outer loop may have left no place to cut. */
static void check_loops(fm_unit *unit, const piece *pieces, int count)
{
    int loops = 0;
    for (int i = 0; i < count; i++)
        loops += pieces[i].slow_loops;
    if (loops <= MOST_SLOW_LOOPS || unit->parts_loops)
        return;
    unit->parts_loops = true;
    unit->keeps_loops_whole = false;
    unit->most_scalarised = INT32_MAX;
    fm_try_again(unit);
}

void fm_cut(fm_emitter *e, const fm_list *roots)
{
    piece *pieces = FM_NEW(e->unit, pieces, e->graph->count + 2);
    find_needed(e, roots);
    int count = find_pieces(e, pieces);
    count_crossings(e, pieces, count, roots);

    /* A loop's head is a piece, so another segment comes before it and can give it its start. */
    for (int first = 0, end; first < count; first = end) {
        end = choose_cut(pieces, first, count, e->unit->strategy.budget);
        check_loops(e->unit, pieces + first, end - first);
        add_segment(e, pieces[first].loop);
        for (int i = first; i < end; i++)
            pieces[i].segment = e->segments.count - 1;
    }
    if (count == 0 || pieces[count - 1].loop)
        add_segment(e, NULL);
    for (const fm_node *node = e->graph->first; node; node = node->next)
        fm_notes(e, node)->segment = pieces[fm_notes(e, node)->segment].segment;
}
