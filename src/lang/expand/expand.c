#include "lang/expand/expansion.h"

#include <string.h>

fm_node *fm_copy_of(fm_expansion *x, const fm_node *node, int lane)
{
    if (node->op == FM_OP_THREAD)
        return x->lanes[lane].thread[node->detail];
    return fm_is_leaf(node) ? fm_make(x->g, *node) : x->copies[node->index][lane];
}

void fm_note_fault(fm_expansion *x, int lane, fm_node *wrong, const fm_fault *fault,
                   fm_node *const *values)
{
    fm_graph *g = x->g;
    fm_lane *own = &x->lanes[lane];
    wrong = fm_and(g, own->mask, wrong);
    if (fm_lies_within(wrong, false, false))
        return;
    fm_node *is_first = fm_and(g, wrong, fm_not(g, own->has_faulted));
    own->has_faulted = fm_give_name(fm_or(g, own->has_faulted, wrong), "has_faulted");
    if (!x->unit->strategy.diagnoses)
        return;

    fm_append(x->unit, &x->results->faults, fault);
    for (int i = -1; i < fault->value_count; i++) {
        fm_node *value = i < 0 ? fm_int(g, x->results->faults.count) : values[i];
        fm_node **finding = &own->findings[i < 0                    ? FM_FOUND_FAULT
                                           : value->kind == FM_REAL ? FM_FOUND_REAL
                                                                    : FM_FOUND_WHOLES + i];
        *finding = fm_select(g, is_first, fm_convert(g, value, (*finding)->kind), *finding);
    }
}

fm_node *fm_status_of(fm_expansion *x, fm_node *is_running)
{
    fm_graph *g = x->g;
    fm_node *status =
        fm_select(g, is_running, fm_real(g, FM_STILL_RUNNING), fm_real(g, FM_FINISHED));
    for (int lane = x->lane_count - 1; lane >= 0 && !x->unit->strategy.diagnoses; lane--)
        status = fm_select(g, x->lanes[lane].has_faulted,
                           fm_real(g, lane < 2 ? FM_FAULT_IN_FIRST_ROW : FM_FAULT_IN_SECOND_ROW),
                           status);
    return status;
}

void fm_list_state(fm_expansion *x, fm_list *places)
{
    for (fm_lane *lane = x->lanes; lane < x->lanes + x->lane_count; lane++) {
        fm_append(x->unit, places, &lane->has_faulted);
        for (int i = 0; i < FM_FINDINGS && x->unit->strategy.diagnoses; i++)
            fm_append(x->unit, places, &lane->findings[i]);
    }
    if (x->turns_made)
        fm_append(x->unit, places, &x->turns_made);
}

/* A real branch lets a GPU skip the work, but cannot be cut into passes. */
static bool is_worth_skipping(const fm_expansion *x, const fm_region *branch)
{
    enum {
        LEAST_WORK = 24
    };
    const fm_unit *unit = x->unit;
    return unit->target->longest_loop > 0 && branch->work >= LEAST_WORK &&
           !fm_has_too_many_loops(unit, branch) &&
           branch->size * x->lane_count <= unit->strategy.budget / 2.0 &&
           (x->g->region || branch->inner_turns <= fm_longest_in_one_pass(unit));
}

/* After a fault an int may be NaN, and a driver then need not agree with itself about whether a
 * branch was taken. So the fault is kept whatever the branch says. */
static void keep_earlier_fault(fm_expansion *x, fm_lane *lane, const fm_lane *earlier)
{
    lane->has_faulted = fm_or(x->g, earlier->has_faulted, lane->has_faulted);
    for (int i = 0; i < FM_FINDINGS && x->unit->strategy.diagnoses; i++)
        lane->findings[i] =
            fm_select(x->g, earlier->has_faulted, earlier->findings[i], lane->findings[i]);
}

static void expand_real_branch(fm_expansion *x, const fm_region *branch, fm_node *is_taken)
{
    fm_lane earlier[FM_MOST_LANES];
    memcpy(earlier, x->lanes, sizeof earlier);
    fm_list state = { 0 }, before = { 0 };
    fm_list_state(x, &state);
    for (int i = 0; i < state.count; i++)
        fm_append(x->unit, &before, *(fm_node **)state.items[i]);
    fm_open_region(x->g, FM_BRANCH, is_taken);
    fm_expand_nodes(x, branch->head, branch->last);
    fm_close_region(x->g);
    for (int i = 0; i < state.count; i++) {
        fm_node **place = state.items[i];
        *place = fm_select(x->g, is_taken, *place, before.items[i]);
    }
    for (int lane = 0; lane < x->lane_count; lane++)
        keep_earlier_fault(x, &x->lanes[lane], &earlier[lane]);
}

/* Both ways of a branch may be computed, since selections follow it. Only its checks, stores and
 * loops need the mask. */
static void expand_branch(fm_expansion *x, const fm_region *branch)
{
    fm_graph *g = x->g;
    fm_node *masks[FM_MOST_LANES] = { NULL }, *any = fm_truth(g, false);
    for (int lane = 0; lane < x->lane_count; lane++) {
        fm_node *condition = fm_copy_of(x, branch->head->in[0], lane);
        masks[lane] = x->lanes[lane].mask;
        x->lanes[lane].mask = fm_and(g, masks[lane], condition);
        any = fm_or(g, any, condition);
    }
    if (fm_is_constant(any) || !is_worth_skipping(x, branch))
        fm_expand_nodes(x, branch->head, branch->last);
    else
        expand_real_branch(x, branch, any);
    for (int lane = 0; lane < x->lane_count; lane++)
        x->lanes[lane].mask = masks[lane];
}

static fm_node *expand_node(fm_expansion *x, const fm_node *node, int lane)
{
    if (node->op == FM_OP_READ)
        return fm_expand_read(x, node, lane);
    fm_node copy = *node;
    for (int i = 0; i < FM_MOST_OPERANDS && node->in[i]; i++)
        copy.in[i] = fm_copy_of(x, node->in[i], lane);
    if (node->op == FM_OP_STRAYS) {
        fm_node *is_outside = fm_truth(x->g, false);
        fm_find_neighbour(x, lane, node->detail, FM_EDGE_ERROR, copy.in[0], &is_outside);
        return is_outside;
    }
    if (node->op == FM_OP_CHECK) {
        fm_note_fault(x, lane, copy.in[0], node->about, copy.in + 1);
        return NULL;
    }
    x->schedule->has_local_arrays |= node->op == FM_OP_STORE;
    if (node->op == FM_OP_STORE)
        copy.in[3] = fm_and(x->g, x->lanes[lane].mask, copy.in[3]);
    return fm_make(x->g, copy);
}

void fm_expand_nodes(fm_expansion *x, const fm_node *before, const fm_node *last)
{
    fm_descend(x->unit, FM_NOWHERE);
    for (const fm_node *node = before; node != last;) {
        node = node->next;
        if (node->op == FM_OP_REGION) {
            const fm_region *region = node->about;
            (region->form == FM_BRANCH ? expand_branch : fm_expand_loop)(x, region);
            node = region->last;
            continue;
        }
        for (int lane = 0; lane < x->lane_count && node->op != FM_OP_TURN; lane++) {
            fm_node *copy = x->copies[node->index][lane] = expand_node(x, node, lane);
            if (copy)
                fm_give_name(copy, node->name);
        }
    }
    fm_ascend(x->unit);
}

static void gather_results(fm_expansion *x, fm_node *const *outputs)
{
    fm_graph *g = x->g;
    fm_results *results = x->results;
    fm_node *is_running = fm_truth(g, false);
    for (int lane = x->lane_count - 1; lane >= 0; lane--) {
        const fm_lane *own = &x->lanes[lane];
        for (int i = 0; i < x->unit->source->output_count; i++) {
            fm_node *value = results->outputs[i][lane] = fm_copy_of(x, outputs[i], lane);
            if (i != x->unit->launch->watched)
                continue;
            fm_node *is_zero = fm_equal(g, value, fm_constant(g, value->kind, 0));
            is_running = fm_or(g, is_running, fm_and(g, own->mask, fm_not(g, is_zero)));
        }
        for (int i = 0; i < FM_FINDINGS; i++)
            results->findings[i] =
                results->findings[i]
                    ? fm_select(g, own->has_faulted, own->findings[i], results->findings[i])
                    : own->findings[i];
    }
    results->status = fm_status_of(x, is_running);
    if (fm_equals(results->status, FM_FINISHED) && x->unit->launch->watched < 0)
        results->status = NULL;
}

void fm_expand(const fm_graph *thread, fm_node *const *outputs, fm_graph *fragment,
               fm_results *results, fm_schedule *schedule)
{
    fm_unit *unit = fragment->unit;
    fm_expansion x = { unit, fragment, results, schedule, unit->strategy.lanes };
    x.copies = FM_NEW(unit, x.copies, thread->count);
    for (int lane = 0; lane < x.lane_count; lane++) {
        x.lanes[lane].has_faulted = fm_truth(fragment, false);
        for (int i = 0; i < FM_FINDINGS; i++)
            x.lanes[lane].findings[i] = fm_constant(
                fragment, i == FM_FOUND_REAL ? FM_REAL : FM_SIGNED, i == FM_FOUND_LANE ? lane : 0);
    }
    x.output = fm_measure_array(fragment, unit->source->outputs[0], unit->launch->outputs);
    for (int i = 0; i < unit->source->input_count; i++)
        x.inputs[i] =
            fm_measure_array(fragment, unit->source->inputs[i].name, &unit->launch->inputs[i]);
    fm_share_texture_units(&x, thread);
    fm_find_threads(&x);
    const fm_node start = { .next = thread->first };
    fm_expand_nodes(&x, &start, thread->last ? thread->last : &start);
    gather_results(&x, outputs);
}
