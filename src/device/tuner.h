/* Picks the fastest of a job's variants that fit this device and get a known answer right. */
#ifndef FM_DEVICE_TUNER_H
#define FM_DEVICE_TUNER_H

#include "device/device.h"

enum {
    FM_MAX_VARIANTS = 8
};

/* A job's variants are numbered from 0, likeliest to win first. */
struct fm_job {
    const char *name;
    int variant_count;
    const char *(*variant_name)(int variant);

    /* Optional: a bit for each variant that comes last on this device until it is timed. */
    unsigned (*unsuited)(const fm_device *device);

    /* Compiles it and, unless the device is compile-only, checks a known answer. It is out of the
     * running on a status for which fm_rules_out_variant holds. */
    fm_status (*check)(fm_device *device, int variant);

    /* Times one problem from a ladder of ever larger ones. Without it, the first that works wins.
     */
    fm_status (*time)(fm_device *device, int variant, int rung, double *seconds);
    int rung_count;
    double first_rung_work;
};

/* The `variant_name` of a job that has just one, and so needs no `time`. */
const char *fm_only_variant(int variant);

typedef struct fm_ranking {
    struct fm_ranking *next;
    const fm_job *job;
    bool measured; /* else `order` is the job's own */
    int order[FM_MAX_VARIANTS];
    bool checked[FM_MAX_VARIANTS];
    fm_status verdicts[FM_MAX_VARIANTS];
    fm_message reasons[FM_MAX_VARIANTS];
    bool told[FM_MAX_VARIANTS]; /* that it is faulty */
    int wanted;                 /* see fm_want_variant; or -1 */
    bool binding;
} fm_ranking;

/* The best variant for a problem of `work` units. Only one that would take seconds waits for the
 * variants to be timed. Those whose bit is set in `unsuited` come last. */
fm_status fm_choose_variant(fm_device *device, const fm_job *job, double work, unsigned unsuited,
                            int *variant);

/* Times the variants now, unless they have been timed. */
fm_status fm_tune(fm_device *device, const fm_job *job);

/* The job's `check`, run once for each device. */
fm_status fm_check_variant(fm_device *device, const fm_job *job, int variant);

/* The variant that fm_want_variant asked for, or -1. */
int fm_wanted_variant(const fm_device *device, const fm_job *job, bool *binding);

/* Its number, or -1. */
int fm_find_variant(const fm_job *job, const char *name);

void fm_rankings_free(fm_device *device);

#endif
