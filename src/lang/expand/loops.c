/* A loop is written out, or runs within the shader, or is spread over passes. One of the last kind
 * has one of the others inside it, for the iterations of each pass. */
#include <string.h>

#include "lang/expand/expansion.h"

enum {
    LONGEST_WRITTEN_OUT = 64, /* on a chip with no loops */
    LONGEST_HOPED_FOR = 255,
    LONGEST_BLOCK = 64 /* of a sum, on a chip with few bits */
};

typedef struct loop {
    fm_expansion *x;
    fm_graph *g;
    const fm_region *source;
    const fm_node *is_running; /* the first that it carries */
    fm_node *lengths[FM_MOST_LANES];
    double longest;
    bool is_exact; /* every thread's length is `longest`, unless it breaks */
} loop;

static fm_node **copies_of(const loop *p, const fm_node *node)
{
    return p->x->copies[node->index];
}

static bool changes(const loop *p, const fm_node *carried)
{
    return carried == p->is_running ? p->source->may_end_early : carried->in[1] != carried;
}

static fm_node *wants_turn(const loop *p, int lane, fm_node *turn)
{
    fm_node *is_running = copies_of(p, p->is_running)[lane];
    if (p->is_exact || !p->lengths[lane])
        return is_running;
    return fm_and(p->g, is_running, fm_less(p->g, turn, p->lengths[lane]));
}

static fm_node *any_wants_turn(const loop *p, fm_node *turn)
{
    fm_node *any = fm_truth(p->g, false);
    for (int lane = 0; lane < p->x->lane_count; lane++)
        any = fm_or(p->g, any, wants_turn(p, lane, turn));
    return any;
}

/* What a carried value becomes if the loop goes on: after `if (found) break; i++;` it is i + 1. */
static const fm_node *next_if_running(const loop *p, const fm_node *carried)
{
    const fm_node *next = carried->in[1], *goes_on = p->is_running->in[1];
    if (next->op == FM_OP_SELECT && next->in[0] == goes_on)
        return next->in[1];
    bool is_opposite =
        next->op == FM_OP_SELECT && goes_on->op == FM_OP_NOT && next->in[0] == goes_on->in[0];
    return is_opposite ? next->in[2] : next;
}

/* A carried value, over iterations that are written side by side. A lane that has left the loop
 * never comes back, so only its result needs a selection. */
typedef struct progress {
    fm_node *results[FM_MOST_LANES], *next;
} progress;

static progress *progress_of(const loop *p, progress *all, const fm_node *carried)
{
    return &all[carried->index - p->source->head->index];
}

static void advance(loop *p, progress *all, int lane, fm_node *takes_part)
{
    const fm_node *end = p->source->test;
    for (const fm_node *carried = p->is_running; carried != end; carried = carried->next) {
        progress *own = progress_of(p, all, carried);
        own->next = copies_of(p, carried)[lane];
        if (!changes(p, carried))
            continue;
        fm_node *next = fm_copy_of(p->x, carried->in[1], lane), **result = &own->results[lane];
        *result = carried->length ? next : fm_select(p->g, takes_part, next, *result);
        own->next = carried == p->is_running ? fm_and(p->g, takes_part, next)
                                             : fm_copy_of(p->x, next_if_running(p, carried), lane);
    }
    for (const fm_node *carried = p->is_running; carried != end; carried = carried->next)
        copies_of(p, carried)[lane] = progress_of(p, all, carried)->next;
}

static void expand_turn(loop *p, progress *all, fm_node *turn, fm_node *is_due)
{
    fm_expansion *x = p->x;
    const fm_node *test = p->source->test;
    fm_node *masks[FM_MOST_LANES] = { NULL }, *takes_part[FM_MOST_LANES] = { NULL };
    for (int lane = 0; lane < x->lane_count; lane++) {
        masks[lane] = x->lanes[lane].mask;
        takes_part[lane] = fm_and(p->g, is_due, wants_turn(p, lane, turn));
        x->lanes[lane].mask = fm_and(p->g, masks[lane], takes_part[lane]);
        if (test != p->source->last && test->next->op == FM_OP_TURN)
            copies_of(p, test->next)[lane] = turn;
    }
    fm_expand_nodes(x, test, p->source->last);
    for (int lane = 0; lane < x->lane_count; lane++) {
        advance(p, all, lane, takes_part[lane]);
        x->lanes[lane].mask = masks[lane];
    }
}

/* Up to `most` iterations side by side. They count from `done` to `count`, after `first` others. */
static void write_out(loop *p, fm_node *first, fm_node *done, fm_node *count, double most)
{
    const fm_node *end = p->source->test;
    progress *all = FM_NEW(p->x->unit, all, end->index - p->source->head->index);
    for (const fm_node *carried = p->is_running; carried != end; carried = carried->next)
        memcpy(progress_of(p, all, carried)->results, copies_of(p, carried), sizeof all->results);
    for (int i = 0; i < most; i++) {
        fm_node *local = fm_add(p->g, done, fm_int(p->g, i)), *turn = fm_add(p->g, first, local);
        if (fm_equals(any_wants_turn(p, turn), false))
            break;
        expand_turn(p, all, turn, fm_less(p->g, local, count));
    }
    for (const fm_node *carried = p->is_running; carried != end; carried = carried->next)
        memcpy(copies_of(p, carried), progress_of(p, all, carried)->results, sizeof all->results);
}

typedef struct carrier {
    fm_list places, nodes;
} carrier;

static void carry(loop *p, carrier *c, fm_node **place, const fm_node *like)
{
    *place = fm_carry(p->g, *place, like ? like->range : fm_whole_range((*place)->kind));
    (*place)->follows_launch = like && like->follows_launch;
    (*place)->name = like ? like->name : (*place)->in[0]->name;
    fm_append(p->x->unit, &c->places, place);
    fm_append(p->x->unit, &c->nodes, *place);
}

static carrier open_loop(loop *p, fm_region_form form, double turns)
{
    carrier c = { 0 };
    fm_list state = { 0 };
    fm_open_region(p->g, form, NULL)->turns = (fm_interval){ 0, turns };
    for (const fm_node *carried = p->is_running; carried != p->source->test;
         carried = carried->next)
        for (int lane = 0; lane < p->x->lane_count && changes(p, carried); lane++)
            carry(p, &c, &copies_of(p, carried)[lane], carried);
    fm_list_state(p->x, &state);
    for (int i = 0; i < state.count; i++)
        carry(p, &c, state.items[i], NULL);
    return c;
}

static void close_loop(loop *p, const carrier *c)
{
    for (int i = 0; i < c->places.count; i++) {
        fm_node **place = c->places.items[i], *node = c->nodes.items[i];
        node->in[1] = *place;
        *place = *place == node ? node->in[0] : node;
    }
    fm_close_region(p->g);
}

static void fault_if_unfinished(loop *p, fm_fault_kind kind, double limit, fm_node *turn,
                                fm_node *is_due)
{
    fm_fault *fault = FM_NEW(p->x->unit, fault, 1);
    *fault = (fm_fault){ kind, p->source->offset, .value_count = 1, { FM_REAL } };
    for (int lane = 0; lane < p->x->lane_count; lane++)
        fm_note_fault(p->x, lane, fm_and(p->g, is_due, wants_turn(p, lane, turn)), fault,
                      (fm_node *[]){ fm_real(p->g, limit) });
}

/* Two iterations side by side read the two halves of each texel. */
static int turns_per_round(const loop *p)
{
    enum {
        LARGEST_DOUBLED = 100
    };
    const fm_region *source = p->source;
    return p->x->lane_count > 1 && p->lengths[0] && source->inner_turns == 0 &&
                   source->size <= LARGEST_DOUBLED
               ? 2
               : 1;
}

/* The `count` iterations from `first` on, of which there are at most `most`. */
static void loop_in_shader(loop *p, fm_node *first, fm_node *count, double most)
{
    fm_expansion *x = p->x;
    fm_graph *g = p->g;
    int each = turns_per_round(p), all_loops = x->unit->target->all_loops;
    double rounds = ceil(most / each);
    if (x->depth++ == 0) {
        x->most_turns += (rounds + 1) * (p->source->inner_turns + 1);
        x->turns_made = x->most_turns > all_loops ? fm_int(g, 0) : NULL;
    }
    carrier c = open_loop(p, FM_LOOP, rounds);
    g->region->may_end_early = !p->is_exact || p->source->may_end_early;
    fm_node *round = fm_int(g, 0);
    carry(p, &c, &round,
          &(fm_node){
              .range = { 0, count->follows_launch ? x->unit->target->longest_loop + 1 : rounds },
              .name = "round" });
    fm_node *done = fm_multiply(g, round, fm_int(g, each));
    fm_node *goes_on =
        fm_and(g, fm_less(g, done, count), any_wants_turn(p, fm_add(g, first, done)));
    if (x->turns_made)
        goes_on = fm_and(g, goes_on, fm_less(g, x->turns_made, fm_int(g, all_loops)));
    fm_continue_while(g, goes_on);
    done = fm_multiply(g, round, fm_int(g, each)); /* asking again narrows its range */
    if (x->turns_made)
        x->turns_made = fm_add(g, x->turns_made, fm_int(g, 1));
    write_out(p, first, done, count, each);
    round = fm_add(g, round, fm_int(g, 1));
    close_loop(p, &c);

    /* llvmpipe also leaves loops by itself, when neighbouring threads together reach the limit. */
    done = fm_multiply(g, round, fm_int(g, each));
    if (x->turns_made)
        fault_if_unfinished(p, FM_LOOPS_TOO_LONG, all_loops, fm_add(g, first, done),
                            fm_less(g, done, count));
    if (--x->depth == 0)
        x->turns_made = NULL;
}

/* No range is trusted to end a loop. A thread's length is nonsense after a fault, and in the
 * fragments that a chip adds to fill a quad, and would hang the GPU. */
static fm_node *firm_bound(loop *p, double most)
{
    if (!p->lengths[0] || !p->lengths[0]->follows_launch)
        return fm_int(p->g, most);
    const char *name = fm_name_of(p->x->unit, "fm_turns_of_loop_%d", ++p->x->bounds_made)->text;
    return fm_parameter(p->g, name, (fm_interval){ most, most }, true);
}

/* A loop that does not count needs one more turn, to find that it has ended. */
static void within_one_pass(loop *p, double limit, bool is_written_out)
{
    fm_graph *g = p->g;
    double allowed = limit + !p->lengths[0], most = fmin(p->longest, allowed);
    fm_node *count = !is_written_out                        ? firm_bound(p, most)
                     : p->is_exact && p->longest <= allowed ? p->lengths[0]
                                                            : fm_int(g, most);
    if (is_written_out)
        write_out(p, fm_int(g, 0), fm_int(g, 0), count, most);
    else
        loop_in_shader(p, fm_int(g, 0), count, most);
    if (p->longest > allowed)
        fault_if_unfinished(p, FM_LOOP_TOO_LONG, limit, count, fm_truth(g, true));
}

/* Each pass adds its terms to what the total lost to rounding before, and then adds that in. */
typedef struct blocked_sum {
    fm_node **place, *total, *rest;
} blocked_sum;

static fm_list start_sums(loop *p, carrier *c)
{
    fm_unit *unit = p->x->unit;
    fm_list blocked = { 0 },
            sums = unit->target->mantissa_bits < 24 ? fm_find_sums(unit, p->source) : blocked;
    for (int i = 0; i < sums.count * p->x->lane_count; i++) {
        const fm_node *source = sums.items[i / p->x->lane_count];
        if (!changes(p, source))
            continue;
        blocked_sum *sum = FM_NEW(unit, sum, 1);
        sum->place = &copies_of(p, source)[i % p->x->lane_count];
        sum->total = *sum->place;
        sum->rest = fm_real(p->g, 0);
        carry(p, c, &sum->rest, NULL);
        fm_append(unit, &blocked, sum);
    }
    return blocked;
}

static void add_block(fm_graph *g, blocked_sum *sum)
{
    fm_node *block = *sum->place, *total = fm_opaque(g, fm_add(g, sum->total, block));
    sum->rest = fm_subtract(g, block, fm_opaque(g, fm_subtract(g, total, sum->total)));
    if (g->unit->target->has_infinities)
        sum->rest = fm_select(g, fm_less(g, fm_abs(g, total), fm_real(g, HUGE_VAL)), sum->rest,
                              fm_real(g, 0));
    *sum->place = total;
}

static bool fits_in_a_shader(const loop *p)
{
    return p->x->unit->target->longest_loop > 0 && !fm_has_too_many_loops(p->x->unit, p->source) &&
           p->source->size * p->x->lane_count <= p->x->unit->strategy.budget;
}

/* As many as the loops inside it leave room for, if their lengths are known. */
static double most_rounds(const loop *p)
{
    const fm_unit *unit = p->x->unit;
    double room = floor(unit->target->all_loops / (p->source->inner_turns + 1)) - 1;
    return fmin(fm_longest_in_one_pass(unit), room >= 0 ? fmax(1, room) : HUGE_VAL);
}

static int choose_turns_per_pass(const loop *p)
{
    enum {
        BETWEEN_LOOKS = 1024
    };
    const fm_unit *unit = p->x->unit;
    if (fits_in_a_shader(p))
        return (int)fmin(most_rounds(p), p->is_exact ? HUGE_VAL : BETWEEN_LOOKS) *
               turns_per_round(p);
    double room = unit->strategy.budget / ((p->source->work + 1) * p->x->lane_count);
    if (unit->target->mantissa_bits < 24)
        room = fmin(room, LONGEST_BLOCK / (p->source->inner_turns + 1));
    return fm_power_of_two_within(
        (int)fmin(room, FM_MIN(unit->most_unrolled, unit->strategy.turns_per_pass)));
}

static void across_passes(loop *p)
{
    fm_expansion *x = p->x;
    fm_graph *g = p->g;
    int each = choose_turns_per_pass(p);
    double limit = (double)x->unit->launch->max_iterations;
    double turns = p->is_exact ? p->longest : fmin(p->longest, limit + !p->lengths[0]);
    bool follows_launch = !p->is_exact || p->lengths[0]->follows_launch;
    x->most_turns = 0;

    carrier c = open_loop(p, FM_PASSES, turns);
    fm_region *region = g->region;
    region->turns_per_pass = each;
    region->may_end_early = !p->is_exact || p->source->may_end_early;
    fm_list sums = start_sums(p, &c);
    fm_node *pass =
        fm_parameter(g, "fm_pass", (fm_interval){ 0, ceil(turns / each) }, follows_launch);
    fm_node *count = fm_parameter(
        g, "fm_turns", (fm_interval){ fmod(turns, each) == 0 ? each : 1, each }, follows_launch);
    fm_node *first = fm_multiply(g, pass, fm_int(g, each)), *had_faulted = x->lanes[0].has_faulted;
    region->test =
        fm_make(g, (fm_node){ FM_OP_WHILE, .in = { fm_status_of(x, any_wants_turn(p, first)) } });

    for (int i = 0; i < sums.count; i++)
        *((blocked_sum *)sums.items[i])->place = ((blocked_sum *)sums.items[i])->rest;
    if (fits_in_a_shader(p))
        loop_in_shader(p, first, count, each);
    else
        write_out(p, first, fm_int(g, 0), count, each);
    for (int i = 0; i < sums.count; i++)
        add_block(g, sums.items[i]);
    if (!region->may_end_early && x->lanes[0].has_faulted == had_faulted)
        region->test = NULL;
    close_loop(p, &c);

    for (int i = 0; i < sums.count; i++) {
        const blocked_sum *sum = sums.items[i];
        *sum->place = fm_add(g, *sum->place, sum->rest);
    }
    x->most_turns = 0;
    if (p->longest > turns)
        fault_if_unfinished(p, FM_LOOP_NEVER_ENDS, limit, fm_int(g, turns), fm_truth(g, true));
}

int fm_longest_in_one_pass(const fm_unit *unit)
{
    int longest = FM_MIN(unit->strategy.turns_per_pass, unit->target->longest_loop);
    return unit->target->mantissa_bits < 24 ? FM_MIN(longest, LONGEST_BLOCK) : longest;
}

static loop enter(fm_expansion *x, const fm_region *source)
{
    const fm_node *length = source->head->in[0];
    loop p = {
        x, x->g, source, source->head->next, .longest = length ? 0 : HUGE_VAL, length != NULL
    };
    for (int lane = 0; lane < x->lane_count && length; lane++) {
        p.lengths[lane] = fm_settled(x->g, fm_copy_of(x, length, lane));
        p.longest = fmax(p.longest, fmin(source->turns.high, p.lengths[lane]->range.high));
        p.is_exact &=
            p.lengths[lane] == p.lengths[0] && fm_lies_within(p.lengths[0], p.longest, p.longest);
    }
    for (int lane = 0; lane < x->lane_count; lane++) {
        for (const fm_node *carried = p.is_running; carried != source->test;
             carried = carried->next)
            copies_of(&p, carried)[lane] = fm_copy_of(x, carried->in[0], lane);
        /* A lane that has not come this way could loop for ever on its nonsense. */
        if (!p.is_exact || source->may_end_early)
            copies_of(&p, p.is_running)[lane] = x->lanes[lane].mask;
    }
    return p;
}

static bool is_short(const loop *p)
{
    enum {
        MOST_TURNS = 32,
        MOST_WORK = 400
    };
    return p->is_exact && fm_is_constant(p->lengths[0]) && p->longest <= MOST_TURNS &&
           (p->longest <= 1 || p->longest * p->source->work <= MOST_WORK);
}

void fm_expand_loop(fm_expansion *x, const fm_region *source)
{
    const fm_unit *unit = x->unit;
    loop p = enter(x, source);
    int longest_loop = unit->target->longest_loop;
    double most_iterations = (double)unit->launch->max_iterations;
    if (is_short(&p)) {
        within_one_pass(&p, p.longest, true);
    } else if (x->g->region || unit->keeps_loops_whole) {
        within_one_pass(&p, longest_loop ? longest_loop : LONGEST_WRITTEN_OUT, !longest_loop);
    } else if (!fits_in_a_shader(&p)) {
        across_passes(&p);
    } else if (p.longest <= most_rounds(&p)) {
        x->schedule->has_hasty_loops |= p.longest > 1;
        within_one_pass(&p, fm_longest_in_one_pass(unit), false);
    } else if (!p.is_exact && unit->strategy.expects_short_loops) {
        x->schedule->has_hasty_loops = true;
        within_one_pass(&p, fmin(fmin(most_rounds(&p), LONGEST_HOPED_FOR), most_iterations), false);
    } else {
        x->schedule->has_hasty_loops |= most_rounds(&p) > 1;
        across_passes(&p);
    }
}
