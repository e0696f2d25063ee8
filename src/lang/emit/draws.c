/* The draws of each segment. They are found last first, since only then is it known which values
 * a segment must store for those after it. */
#include <string.h>

#include "lang/emit/emitter.h"

void *fm_keep(fm_emitter *e, const void *bytes, size_t count)
{
    void *kept = fm_arena_take(&e->schedule->memory, count);
    if (!kept)
        fm_abandon(e->unit, FM_OUT_OF_MEMORY());
    return bytes ? memcpy(kept, bytes, count) : kept;
}

static bool is_word(const fm_emitter *e, const fm_node *value)
{
    return fm_is_whole(value->kind) && e->unit->target->has_integers;
}

static const fm_node *resolved(const fm_node *node)
{
    return fm_operand(&(fm_node){ .in = { (fm_node *)node } }, 0);
}

static fm_write *add_write(fm_emitter *e, fm_segment *segment, fm_write model)
{
    fm_write *write = FM_NEW(e->unit, write, 1);
    *write = model;
    fm_append(e->unit, &segment->writes, write);
    return write;
}

static fm_write *add_store(fm_emitter *e, fm_segment *segment, int channels, bool holds_words)
{
    fm_store *store = FM_NEW(e->unit, store, 1);
    *store = (fm_store){ channels, holds_words, segment->stage, FM_NO_STORE };
    fm_append(e->unit, &e->stores, store);
    return add_write(
        e, segment,
        (fm_write){ { FM_STORE, e->stores.count - 1 }, .channels = channels, holds_words });
}

/* A real array cannot be stored. Its loop may fit in one pass after all; or else it becomes cells.
 */
static _Noreturn void do_without_storing_arrays(fm_unit *unit)
{
    bool tries_one_pass = unit->strategy.expects_short_loops && !unit->keeps_loops_whole;
    unit->keeps_loops_whole = tries_one_pass;
    unit->most_scalarised = tries_one_pass ? unit->most_scalarised : INT32_MAX;
    fm_try_again(unit);
}

/* Finds `node` a channel that the segment fills with `value`. */
static void store(fm_emitter *e, fm_segment *segment, fm_write **open, const fm_node *node,
                  const fm_node *value)
{
    fm_write **write = &open[is_word(e, node)];
    if (node->length)
        do_without_storing_arrays(e->unit);
    if (!*write || (*write)->count == (*write)->channels)
        *write =
            add_store(e, segment, e->unit->target->has_float_textures ? 4 : 1, is_word(e, node));
    fm_notes(e, node)->store = (*write)->target.index;
    fm_notes(e, node)->channel = (*write)->count;
    (*write)->values[(*write)->count++] = value;
}

/* Each value that the loop carries has two stores, which change places after each pass. */
static void store_carried_values(fm_emitter *e, const fm_region *loop, fm_segment *before,
                                 fm_segment *last)
{
    fm_write *open[2] = { NULL };
    fm_list follower_of = { 0 };
    int first_store = e->stores.count, first_write = before->writes.count;
    for (const fm_node *node = loop->head->next; node && node->op == FM_OP_CARRIED;
         node = node->next)
        if (fm_notes(e, node)->is_needed)
            store(e, before, open, node, fm_operand(node, 0));
    for (int i = first_write; i < before->writes.count; i++) {
        const fm_write *start = before->writes.items[i];
        fm_write *next = add_store(e, last, start->channels, start->holds_words);
        fm_store *current = e->stores.items[start->target.index];
        current->follower = next->target.index;
        current->stage = current->last_stage = last->stage;
        fm_append(e->unit, &follower_of, next);
    }
    for (const fm_node *node = loop->head->next; node && node->op == FM_OP_CARRIED;
         node = node->next) {
        if (!fm_notes(e, node)->is_needed)
            continue;
        fm_write *next = follower_of.items[fm_notes(e, node)->store - first_store];
        next->values[next->count++] = fm_operand(node, 1);
    }
}

typedef struct gathering {
    fm_emitter *e;
    int first_segment, stage; /* values from before that segment are read, or worked out again */
    fm_list nodes;
} gathering;

static void gather(gathering *g, const fm_node *node)
{
    fm_emitter *e = g->e;
    if (!node || fm_is_leaf(node) || fm_notes(e, node)->shader == e->shader)
        return;
    fm_node_notes *notes = fm_notes(e, node);
    *notes = (fm_node_notes){ true,         notes->segment, notes->recomputing,
                              notes->store, notes->channel, e->shader };
    notes->is_loaded = fm_is_carried_across_passes(node) ||
                       (notes->segment < g->first_segment && !fm_is_recomputed(e, node));
    if (!notes->is_loaded) {
        fm_append(e->unit, &g->nodes, node);
        return;
    }
    fm_segment *origin = e->segments.items[notes->segment];
    if (notes->store == FM_NO_STORE)
        store(e, origin, origin->open, node, node);
    fm_store *source = e->stores.items[notes->store];
    source->last_stage = FM_MAX(source->last_stage, g->stage);
}

static int compare_order(const void *one, const void *other)
{
    return (*(const fm_node *const *)one)->index - (*(const fm_node *const *)other)->index;
}

static fm_draw make_draw(fm_emitter *e, int first_segment, fm_write *const *writes, int count)
{
    const fm_segment *segment = e->segments.items[first_segment];
    gathering g = { e, first_segment, segment->stage };
    fm_draw draw = { .write_count = count };
    e->shader++;
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < writes[i]->count; channel++)
            gather(&g, writes[i]->values[channel]);
    for (int at = 0; at < g.nodes.count; at++) {
        const fm_node *node = g.nodes.items[at];
        for (int i = 0; fm_operand(node, i); i++)
            gather(&g, fm_operand(node, i));
        if (fm_block_of_code(node->region)) {
            gather(&g, node->region->head);
            gather(&g, node->region->test);
        }
    }
    if (g.nodes.count > 0)
        qsort(g.nodes.items, (size_t)g.nodes.count, sizeof *g.nodes.items, compare_order);
    fm_print_shader(e, &g.nodes, writes, &draw);
    return draw;
}

/* Before OpenGL 3, the targets of one draw must have one format. */
static bool can_share_a_draw(const fm_emitter *e, const fm_write *one, const fm_write *other)
{
    return e->unit->target->mixes_targets || one->channels == other->channels;
}

static void add_draws(fm_emitter *e, int index, fm_list *draws)
{
    const fm_segment *segment = e->segments.items[index];
    fm_write *const *writes = (fm_write *const *)segment->writes.items;
    for (int first = 0, count; first < segment->writes.count; first += count) {
        count = 1;
        while (first + count < segment->writes.count && count < e->unit->target->draw_buffers &&
               can_share_a_draw(e, writes[first], writes[first + count]))
            count++;
        fm_draw *draw = FM_NEW(e->unit, draw, 1);
        *draw = make_draw(e, index, writes + first, count);
        fm_append(e->unit, draws, draw);
    }
}

static int store_alone(fm_emitter *e, fm_segment *segment, const fm_node *value, int channels)
{
    fm_write *write = add_store(e, segment, channels, is_word(e, value));
    write->values[write->count++] = resolved(value);
    return write->target.index;
}

static fm_draw *make_status_draw(fm_emitter *e, int first_segment)
{
    fm_segment apart = *(fm_segment *)e->segments.items[first_segment];
    apart.writes = (fm_list){ 0 };
    store_alone(e, &apart, apart.loop->test->in[0], 1);
    fm_draw draw = make_draw(e, first_segment, (fm_write *const *)apart.writes.items, 1);
    return fm_keep(e, &draw, sizeof draw);
}

/* The segments from `first` to `last` are one stage. */
static void make_stage(fm_emitter *e, int first, int last)
{
    const fm_segment *segment = e->segments.items[first];
    const fm_region *loop = segment->loop;
    fm_stage *stage = &e->schedule->stages[segment->stage];
    fm_list *draws = FM_NEW(e->unit, draws, last - first + 1);
    for (int i = last; i >= first; i--) {
        add_draws(e, i, &draws[i - first]);
        stage->draw_count += draws[i - first].count;
    }
    fm_draw *next = stage->draws = fm_keep(e, NULL, (size_t)stage->draw_count * sizeof *next);
    for (int i = 0; i <= last - first; i++)
        for (int j = 0; j < draws[i].count; j++)
            *next++ = *(const fm_draw *)draws[i].items[j];
    if (!loop)
        return;
    if (last > first && loop->turns_per_pass > 1 && e->unit->most_unrolled > 1 &&
        !e->unit->target->longest_loop) {
        e->unit->most_unrolled = loop->turns_per_pass / 2;
        fm_try_again(e->unit);
    }
    stage->is_loop = true;
    stage->may_end_early = loop->may_end_early;
    stage->turns = (int64_t)loop->turns.high;
    stage->turns_per_pass = loop->turns_per_pass;
    stage->status = loop->test ? make_status_draw(e, first) : NULL;
}

static void add_results(fm_emitter *e, const fm_results *results, fm_segment *last)
{
    const fm_unit *unit = e->unit;
    int lanes = unit->strategy.lanes;
    for (int i = 0; i < FM_FINDINGS && unit->strategy.diagnoses; i++)
        e->schedule->findings[i] = store_alone(e, last, results->findings[i], 1);
    for (int i = 0; i < unit->source->output_count && !unit->strategy.diagnoses; i++) {
        fm_write *write = add_write(
            e, last,
            (fm_write){
                { FM_OUTPUT, i }, .count = lanes, lanes, is_word(e, results->outputs[i][0]) });
        for (int lane = 0; lane < lanes; lane++)
            write->values[lane] = resolved(results->outputs[i][lane]);
    }
    e->schedule->status =
        results->status && !unit->strategy.diagnoses
            ? store_alone(e, last, results->status, unit->target->mixes_targets ? 1 : lanes)
            : FM_NO_STORE;
}

static void keep_lists(fm_emitter *e, const fm_results *results)
{
    fm_schedule *schedule = e->schedule;
    schedule->store_count = e->stores.count;
    schedule->stores = fm_keep(e, NULL, (size_t)e->stores.count * sizeof *schedule->stores);
    for (int i = 0; i < e->stores.count; i++)
        schedule->stores[i] = *(const fm_store *)e->stores.items[i];
    schedule->fault_count = results->faults.count;
    schedule->faults = fm_keep(e, NULL, (size_t)results->faults.count * sizeof *schedule->faults);
    for (int i = 0; i < results->faults.count; i++)
        schedule->faults[i] = *(const fm_fault *)results->faults.items[i];
}

static fm_segment *segment_at(const fm_emitter *e, int index)
{
    return e->segments.items[index];
}

static int first_of_stage(const fm_emitter *e, int last)
{
    int first = last;
    while (first > 0 && segment_at(e, first - 1)->stage == segment_at(e, last)->stage)
        first--;
    return first;
}

void fm_emit(const fm_graph *fragment, const fm_results *results, fm_schedule *schedule)
{
    fm_unit *unit = fragment->unit;
    fm_emitter e = { unit, fragment, schedule, FM_NEW(unit, e.notes, fragment->count) };
    for (int i = 0; i < fragment->count; i++)
        e.notes[i].store = FM_NO_STORE;

    fm_segment ending = { 0 };
    fm_list roots = { 0 };
    add_results(&e, results, &ending);
    for (int i = 0; i < ending.writes.count; i++) {
        const fm_write *write = ending.writes.items[i];
        for (int channel = 0; channel < write->count; channel++)
            fm_append(unit, &roots, write->values[channel]);
    }
    fm_cut(&e, &roots);
    fm_segment *last = segment_at(&e, e.segments.count - 1);
    last->writes = ending.writes;
    for (int i = 0; i < e.stores.count; i++) /* which the caller reads, after the last stage */
        ((fm_store *)e.stores.items[i])->last_stage = last->stage + 1;

    schedule->stage_count = last->stage + 1;
    schedule->stages = fm_keep(&e, NULL, (size_t)schedule->stage_count * sizeof *schedule->stages);
    for (int end = e.segments.count - 1; end >= 0; end = first_of_stage(&e, end) - 1)
        if (segment_at(&e, end)->loop)
            store_carried_values(&e, segment_at(&e, end)->loop,
                                 segment_at(&e, first_of_stage(&e, end) - 1), segment_at(&e, end));
    for (int end = e.segments.count - 1; end >= 0; end = first_of_stage(&e, end) - 1)
        make_stage(&e, first_of_stage(&e, end), end);
    keep_lists(&e, results);
}
