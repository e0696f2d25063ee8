/* A search through a range: the sieve, the device and the checks together. */
#ifndef FM_MERSENNE_TF_SEARCH_H
#define FM_MERSENNE_TF_SEARCH_H

#include "core/tuner.h"
#include "mersenne/tf/check.h"
#include "mersenne/tf/feed.h"

extern const fm_job fm_tf_job;

/* The share of the range that lies behind the position, and the kept classes that do. */
double fm_tf_done(const fm_tf_state *state, int *classes_done, int *classes);

typedef struct fm_tf_search {
    fm_tf_state *state;
    const char *forced_variant; /* or NULL */

    /* Called after each chunk, once the state covers it. A failure ends the search, as does
     * `enough`. */
    fm_status (*after_chunk)(void *user, bool *enough);
    void *user;

    int variant;
    uint64_t candidates;      /* that reached the device */
    double passes, fragments; /* for each candidate, where the variant works in columns */
} fm_tf_search;

fm_status fm_tf_run(fm_device *device, fm_tf_search *search);

#endif
