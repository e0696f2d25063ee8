/* UNSTABLE, and not installed: what the fragmill program needs of a device beyond the public API.
 */
#ifndef FM_DEVICE_UNSTABLE_H
#define FM_DEVICE_UNSTABLE_H

#include <fragmill/device.h>
#include <stdbool.h>

#include "base/error.h"
#include "compat/context.h"

const char *fm_profile_name(fm_profile profile);
fm_status fm_profile_parse(const char *name, fm_profile *profile);
const char *fm_api_name(fm_api api);
fm_status fm_api_parse(const char *name, fm_api *api);
/* Reads "50" or "50%". A refusal names the `setting` that gave the text. */
fm_status fm_duty_parse(const char *setting, const char *text, int *percent);

typedef struct fm_open_options {
    fm_device_desc desc;
    bool compile_only;          /* nothing may be drawn */
    const fm_adapter *window;   /* optional: the only route to try */
    bool (*should_hurry)(void); /* optional: true ends any rest, so that a job can stop soon */
} fm_open_options;
fm_status fm_open_with(fm_device **device, const fm_open_options *options);

/* It gives the device's name after a failure too, so far as that came to be known. */
typedef struct fm_device_name {
    char text[256];
} fm_device_name;
fm_status fm_open_number(fm_device **device, const fm_open_options *options, int number,
                         fm_device_name *name);

/* While work is being timed, the rest that the duty calls for is owed and not taken. It gives the
 * earlier setting. */
bool fm_defer_rest(fm_device *device, bool defers);
/* The least time in which the duty allows all the device's work so far. */
double fm_seconds_under_duty(const fm_device *device);

typedef struct fm_capability {
    const char *name, *meaning;
    int value;
} fm_capability;
/* False past the last. */
bool fm_get_capability(const fm_device *device, size_t index, fm_capability *capability);

/* Work that can be done in one or more ways, its variants, and that has a known answer. */
typedef struct fm_job fm_job;
const char *fm_job_name(const fm_job *job);
/* NULL past the last. */
const char *fm_variant_name(const fm_job *job, int variant);
/* Compiles a variant and, unless the device is compile-only, checks its known answer. */
fm_status fm_test_variant(fm_device *device, const fm_job *job, int variant);
/* The variant that a small problem would get. */
fm_status fm_pick_variant(fm_device *device, const fm_job *job, int *variant);
/* Overrides the tuner, or with NULL gives it the choice back. Unless the wish is `binding`, a
 * variant that does not work here gives way to one that does. */
fm_status fm_want_variant(fm_device *device, const fm_job *job, const char *name, bool binding);

/* Whether the device lacks a feature or the room; and whether that, or the variant is faulty. */
bool fm_is_beyond_device(fm_status verdict);
bool fm_rules_out_variant(fm_status verdict);

extern const fm_job fm_extended_job;

/* Takes a simulation's state, a few numbers at a time, or with `loads` fills them in. */
typedef struct fm_state_stream {
    bool loads;
    fm_status (*move)(void *user, float *numbers, size_t count);
    void *user;
} fm_state_stream;

/* Refuses at once what would fail only after much allocating. */
fm_status fm_check_room(const fm_device *device, double bytes);

/* A job's benchmark prints its figures, and adds them to a JSON object. It checks what it times. */
typedef struct fm_bench {
    fm_device *device;
    int size; /* 0 leaves it to the job */
    void (*print)(void *user, const char *text);
    bool (*should_stop)(void);
    void *user;
    /* The most that any shader can do: a multiply-add is two, and bytes are read plus written. */
    double flops_per_second, bytes_per_second;
} fm_bench;
struct json_t;
typedef fm_status fm_benchmark(const fm_bench *setting, struct json_t *results);

fm_status fm_measure_ceilings(fm_bench *setting);
extern const fm_job fm_ceilings_job;
/* The shortest of several runs, after one to warm up. A slow one is run only once or twice. */
fm_status fm_bench_time(const fm_bench *setting, fm_status (*work)(void *user), void *user,
                        double *seconds);
void fm_bench_print(const fm_bench *setting, const char *format, ...) FM_PRINTF(2);
/* Seeded numbers from -1 to 1. */
void fm_bench_fill(float *values, size_t count, uint64_t seed);

#endif
