/* Picks the fastest of a job's variants that fit this device and get a known answer right. */
#ifndef FM_CORE_TUNER_H
#define FM_CORE_TUNER_H

#include "core/device.h"

enum {
    FM_MAX_VARIANTS = 16
};

/* A job's variants are numbered from 0, likeliest to win first. */
typedef struct fm_job {
    const char *name;
    int variant_count;
    const char *(*variant_name)(int variant);

    /* Optional: a bit for each variant that comes last on this device until it is timed. */
    unsigned (*unsuited)(const fm_device *device);

    /* Compiles it and, unless the device is compile-only, checks a known answer. It is out of the
     * running on FM_E_UNSUPPORTED, FM_E_SHADER or FM_E_WRONG_ANSWER. */
    fm_status (*check)(fm_device *device, int variant);

    /* Times one problem from a ladder of ever larger ones. Without it, the first that works wins.
     */
    fm_status (*time)(fm_device *device, int variant, int rung, double *seconds);
    int rung_count;
    double first_rung_work;
} fm_job;

/* The `variant_name` of a job that has just one, and so needs no `time`. */
const char *fm_only_variant(int variant);

typedef struct fm_ranking {
    struct fm_ranking *next;
    const fm_job *job;
    bool measured; /* else `order` is the job's own */
    int order[FM_MAX_VARIANTS];
    bool checked[FM_MAX_VARIANTS];
    fm_status verdicts[FM_MAX_VARIANTS];
    int forced; /* a variant to use whatever the order, or -1 */
} fm_ranking;

/* The best variant for a problem of `work` units. Only one that would take seconds waits for the
 * variants to be timed. Those whose bit is set in `unsuited` come last. */
fm_status fm_choose_variant(fm_device *device, const fm_job *job, double work, unsigned unsuited,
                            int *variant);

/* Times the variants now, unless they have been timed. */
fm_status fm_tune(fm_device *device, const fm_job *job);

/* The job's `check`, run once for each device. */
fm_status fm_check_variant(fm_device *device, const fm_job *job, int variant);

/* Whether the device lacks a feature or the room; and whether that, or a wrong answer. */
bool fm_is_beyond_device(fm_status verdict);
bool fm_rules_out_variant(fm_status verdict);

/* Overrides the choice; NULL gives it back to the tuner. */
fm_status fm_force_variant(fm_device *device, const fm_job *job, const char *name);

/* Its number, or -1. */
int fm_find_variant(const fm_job *job, const char *name);

void fm_rankings_free(fm_device *device);

#endif
