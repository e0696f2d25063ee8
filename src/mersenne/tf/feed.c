#include "mersenne/tf/feed.h"

#include <stdlib.h>

#include "compat/threads.h"

/* Enough to keep up with the fastest GPU measured. Each one costs a chunk's memory. */
enum {
    MOST_WORKERS = 10,
    MOST_SLOTS = MOST_WORKERS + 2
};

typedef struct slot {
    fm_chunk chunk;
    fm_tf_position after;
    uint32_t *scratch;
    bool ready;
} slot;

struct fm_feed {
    fm_tf_range range;
    uint32_t span;
    fm_sieve sieve;
    fm_thread *workers[MOST_WORKERS];
    int worker_count;

    fm_monitor *monitor; /* guards all below */
    slot slots[MOST_SLOTS];
    uint64_t slot_count;
    uint64_t claimed, handed_over, released; /* chunk n lives in slot n mod slot_count */
    fm_tf_position position;
    bool stopping;
};

/* Moves on to where there is something left to do. */
static void settle(const fm_feed *feed, fm_tf_position *position)
{
    uint64_t first;
    while (position->class < FM_CLASSES &&
           (!fm_tf_class_is_kept(feed->range.p, position->class) ||
            position->members >= fm_tf_class_members(feed->range, position->class, &first)))
        *position = (fm_tf_position){ position->class + 1, 0 };
}

static slot *claim(fm_feed *feed)
{
    slot *own = NULL;
    fm_monitor_enter(feed->monitor);
    while (!feed->stopping && feed->claimed - feed->released == feed->slot_count)
        fm_monitor_wait(feed->monitor);
    if (!feed->stopping && feed->position.class < FM_CLASSES) {
        uint64_t first, members = fm_tf_class_members(feed->range, feed->position.class, &first);
        own = &feed->slots[feed->claimed++ % feed->slot_count];
        own->chunk.first_k = first + feed->position.members * FM_CLASSES;
        own->chunk.span = (uint32_t)FM_MIN(feed->span, members - feed->position.members);
        feed->position.members += own->chunk.span;
        settle(feed, &feed->position);
        own->after = feed->position;
    }
    fm_monitor_leave(feed->monitor);
    return own;
}

static void work(void *user)
{
    fm_feed *feed = user;
    for (slot *own; (own = claim(feed)) != NULL;) {
        fm_sieve_chunk(&feed->sieve, &own->chunk, own->scratch);
        fm_monitor_enter(feed->monitor);
        own->ready = true;
        fm_monitor_leave(feed->monitor);
    }
}

static bool prepare(fm_feed *feed, uint32_t sieve_limit, size_t padding)
{
    int workers = FM_MIN(MOST_WORKERS, fm_processor_count());
    feed->slot_count = (uint64_t)workers + 2;
    feed->monitor = fm_monitor_new();
    if (!feed->monitor || !fm_sieve_create(&feed->sieve, feed->range.p, sieve_limit))
        return false;
    for (slot *each = feed->slots; each < feed->slots + feed->slot_count; each++) {
        each->chunk.offsets = malloc((feed->span + padding) * sizeof(float));
        each->scratch = malloc((feed->sieve.count + 1) * sizeof *each->scratch);
        if (!each->chunk.offsets || !each->scratch)
            return false;
    }
    while (feed->worker_count < workers &&
           (feed->workers[feed->worker_count] = fm_thread_start(work, feed)) != NULL)
        feed->worker_count++;
    return feed->worker_count > 0;
}

fm_feed *fm_feed_start(fm_tf_range range, fm_tf_position from, uint32_t sieve_limit, uint32_t span,
                       size_t padding)
{
    fm_feed *feed = calloc(1, sizeof *feed);
    if (!feed)
        return NULL;
    *feed = (fm_feed){ .range = range, .span = span, .position = from };
    settle(feed, &feed->position);
    if (prepare(feed, sieve_limit, padding))
        return feed;
    fm_feed_stop(feed);
    return NULL;
}

fm_chunk *fm_feed_next(fm_feed *feed, fm_tf_position *after)
{
    fm_monitor_enter(feed->monitor);
    if (feed->released + 1 < feed->handed_over)
        feed->slots[feed->released++ % feed->slot_count].ready = false;
    fm_monitor_leave(feed->monitor);

    fm_monitor_enter(feed->monitor);
    slot *next = &feed->slots[feed->handed_over % feed->slot_count];
    while (!next->ready && (feed->position.class < FM_CLASSES || feed->claimed > feed->handed_over))
        fm_monitor_wait(feed->monitor);
    bool ready = next->ready;
    feed->handed_over += ready;
    fm_monitor_leave(feed->monitor);
    *after = ready ? next->after : (fm_tf_position){ FM_CLASSES, 0 };
    return ready ? &next->chunk : NULL;
}

void fm_feed_stop(fm_feed *feed)
{
    if (feed->worker_count > 0) {
        fm_monitor_enter(feed->monitor);
        feed->stopping = true;
        fm_monitor_leave(feed->monitor);
    }
    for (int i = 0; i < feed->worker_count; i++)
        fm_thread_join(feed->workers[i]);
    for (int i = 0; i < MOST_SLOTS; i++) {
        free(feed->slots[i].chunk.offsets);
        free(feed->slots[i].scratch);
    }
    fm_sieve_free(&feed->sieve);
    fm_monitor_free(feed->monitor);
    free(feed);
}
