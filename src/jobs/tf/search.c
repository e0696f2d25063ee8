/* A search through a range: the sieve, the device and the checks together. */

#include <stdlib.h>

#include "compat/os.h"
#include "device/tuner.h"
#include "jobs/tf/check.h"
#include "jobs/tf/feed.h"

/* The size of today's assignments. A search checks its own size again before it starts. */
enum {
    USUAL_BITS = 75,
    FIRST_RUNG_CANDIDATES = 1 << 14
};

static fm_status check(fm_device *device, int variant)
{
    return fm_tf_test_known_factors(device, variant, USUAL_BITS);
}

static fm_status time_rung(fm_device *device, int variant, int rung, double *seconds)
{
    /* Many passes are so much slower that a share of the rung tells enough. */
    size_t whole = (size_t)FIRST_RUNG_CANDIDATES << 2 * rung;
    size_t count = FM_MIN(whole / (fm_tf_takes_many_passes(variant) ? 16 : 1),
                          fm_tf_capacity(device, variant));
    fm_chunk chunk = { .first_k = (uint64_t)1 << 44, .count = count };
    chunk.offsets = malloc((count + FM_TF_PADDING) * sizeof(float));
    if (!chunk.offsets)
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        chunk.offsets[i] = (float)i;

    fm_tf_trial trial;
    fm_factors factors = { .count = 0 };
    fm_status status = fm_tf_kernel_begin(&trial.kernel, device, variant, 100000007, USUAL_BITS);
    double start = fm_os_seconds();
    if (status == FM_OK)
        status = fm_tf_test_chunk(&trial, &chunk, &factors);
    *seconds = (fm_os_seconds() - start) * (double)whole / (double)count;
    fm_tf_kernel_end(&trial.kernel);
    free(chunk.offsets);
    return status;
}

const fm_job fm_tf_job = { .name = "tf",
                           .variant_count = FM_TF_VARIANT_COUNT,
                           .variant_name = fm_tf_variant_name,
                           .check = check,
                           .time = time_rung,
                           .rung_count = 5,
                           .first_rung_work = FIRST_RUNG_CANDIDATES };

void fm_tf_count_classes(const fm_tf_state *state, int *done, int *kept)
{
    *done = *kept = 0;
    for (int each = 0; each < FM_CLASSES; each++) {
        bool is_kept = fm_tf_class_is_kept(state->range.p, each);
        *kept += is_kept;
        *done += is_kept && each < state->position.class;
    }
}

double fm_tf_done(const fm_tf_state *state)
{
    int classes_done, classes;
    fm_tf_count_classes(state, &classes_done, &classes);
    uint64_t first,
        members = fm_tf_class_members(state->range, state->position.class % FM_CLASSES, &first);
    double within = members ? (double)state->position.members / (double)members : 0;
    return (classes_done + within) / classes;
}

static uint64_t class_length(fm_tf_range range)
{
    return range.first > range.last ? 1 : (range.last - range.first) / FM_CLASSES + 1;
}

/* While the device works on one chunk, the host loads the next and judges the last. */
static fm_status test_chunks(fm_tf_search *search, fm_tf_trial trials[2], fm_feed *feed)
{
    fm_tf_state *state = search->state;
    double began = fm_os_seconds() - state->seconds;
    fm_tf_position after_drawing = state->position, after_next;
    fm_tf_trial *drawing = NULL;
    for (bool enough = false; !enough && state->position.class < FM_CLASSES;) {
        fm_chunk *chunk = fm_feed_next(feed, &after_next);
        fm_tf_trial *next = chunk && chunk->count ? &trials[drawing == &trials[0]] : NULL;
        if (next) {
            search->candidates += chunk->count;
            FM_TRY(fm_tf_plant_and_load(next, chunk));
        }
        if (drawing)
            FM_TRY(fm_tf_collect(&drawing->kernel));
        if (next)
            FM_TRY(fm_tf_draw(&next->kernel));
        if (drawing)
            FM_TRY(fm_tf_judge(drawing, &state->factors));

        search->sieve_depth = fm_feed_depth(feed);
        state->position = after_drawing;
        state->seconds = fm_os_seconds() - began;
        FM_TRY(search->after_chunk(search->user, &enough));
        drawing = next;
        after_drawing = after_next;
    }
    return FM_OK;
}

/* A chunk should take long enough to hide a read-back, and be short enough for Ctrl-C. The longest
 * suit only a host with cores to spare, since they are slower to sieve. */
static uint32_t longest_span(const fm_device *device, bool is_slow)
{
    if (device->software)
        return is_slow ? 1 << 18 : 1 << 21;
    return is_slow ? 1 << 19 : fm_os_processor_count() > 8 ? 1 << 23 : 1 << 22;
}

static fm_status feed_kernels(fm_tf_search *search, fm_tf_trial trials[2])
{
    enum {
        DEEPEST_SIEVE = 1 << 23
    };
    fm_device *device = trials->kernel.device;
    bool is_slow = fm_tf_takes_many_passes(search->variant);
    uint64_t length = class_length(search->state->range);
    uint32_t span = FM_MIN(longest_span(device, is_slow), fm_tf_capacity(device, search->variant));
    span = (uint32_t)FM_DIVIDE_UP(length, FM_DIVIDE_UP(length, span)); /* chunks of equal size */

    /* A prime pays for itself if it strikes once in a chunk, or less often where tests are slow. */
    uint32_t deepest = FM_MIN(DEEPEST_SIEVE, FM_MAX(1000, span * (is_slow ? 16 : 1)));
    fm_feed *feed =
        fm_feed_start(search->state->range, search->state->position, deepest, span, FM_TF_PADDING);
    if (!feed)
        return FM_FAIL(FM_E_HOST_MEMORY, "out of memory for the sieve");
    fm_status status = test_chunks(search, trials, feed);
    fm_feed_stop(feed);
    return status;
}

/* The tuner knows only the usual size, and longer numbers may not fit the chip. */
static fm_status choose_variant(fm_device *device, fm_tf_range range, int bits, int *variant)
{
    const double survivors_per_class_member = 0.23 * 960;
    double work = survivors_per_class_member * (double)class_length(range);
    for (unsigned too_long = 0;; too_long |= 1U << *variant) {
        FM_TRY(fm_choose_variant(device, &fm_tf_job, work, too_long, variant));
        fm_status status = fm_tf_test_known_factors(device, *variant, bits);
        if (status != FM_E_NO_FIT || too_long >> *variant & 1)
            return status;
    }
}

static fm_status search_range(fm_device *device, fm_tf_search *search)
{
    fm_tf_range range = search->state->range;
    int bits = fm_tf_candidate_bits(range.p, range.last);
    FM_TRY(choose_variant(device, range, bits, &search->variant));

    fm_tf_trial trials[2];
    fm_status status =
        fm_tf_kernel_begin(&trials[0].kernel, device, search->variant, range.p, bits);
    trials[1] = trials[0]; /* it has no textures yet */
    if (status == FM_OK)
        status = feed_kernels(search, trials);
    search->passes = trials[0].kernel.passes;
    search->fragments = trials[0].kernel.fragments;
    fm_tf_kernel_end(&trials[0].kernel);
    fm_tf_kernel_end(&trials[1].kernel);
    return status;
}

fm_status fm_tf_search_on(fm_device *device, fm_tf_search *search)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, search_range(device, search));
}
