/* Bodies under their own gravity, summed over all pairs, in any units. */
#ifndef FRAGMILL_NBODY_H
#define FRAGMILL_NBODY_H

#include <fragmill/array.h>

typedef struct fm_nbody fm_nbody;

typedef struct fm_body {
    double mass; /* with 0, it is pulled but does not pull */
    double position[3], velocity[3];
} fm_body;

enum {
    FM_NO_GRAVITY = -1
};

typedef struct fm_nbody_desc {
    size_t size;      /* sizeof (fm_nbody_desc) */
    fm_span bodies;   /* an array of fm_body */
    double dt;        /* the time that a step stands for; negative to run backward */
    double g;         /* the gravitational constant: 0 means 1. Or FM_NO_GRAVITY */
    double softening; /* a length that tames close passes */
    fm_precision precision;
    int fixed_step;         /* nonzero: never cut a step into shorter ones, however close a pass */
    int64_t expected_steps; /* a hint: before a long run, the variants are timed */
} fm_nbody_desc;

#define FM_NBODY(...) (&(const fm_nbody_desc){ .size = sizeof(fm_nbody_desc), __VA_ARGS__ })

/* FM_E_RANGE, here or from a step, means that two bodies are too close to follow. */
FM_API fm_status fm_nbody_new(fm_device *device, fm_nbody **nbody, const fm_nbody_desc *desc);

/* Sets *nbody to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_nbody_destroy(fm_nbody **nbody);

/* Cancelling may stop within a step, which the next call then finishes. */
FM_API fm_status fm_nbody_step(fm_nbody *nbody, int64_t steps);

typedef struct fm_nbody_info {
    size_t size; /* set this to sizeof (fm_nbody_info) before the call */
    int64_t steps;
    double time;
    fm_precision precision; /* in use */
    size_t closest[2];      /* after FM_E_RANGE, the two bodies */
} fm_nbody_info;

FM_API fm_status fm_nbody_get_info(const fm_nbody *nbody, fm_nbody_info *info);

/* Into an array of fm_body, as long as the first. */
FM_API fm_status fm_nbody_read(fm_nbody *nbody, fm_span bodies);

/* Into float32 arrays of shape (bodies, 3), without passing through the host. Either may be NULL.
 */
FM_API fm_status fm_nbody_to_arrays(fm_nbody *nbody, fm_array *positions, fm_array *velocities);

FM_API fm_status fm_nbody_energy(fm_nbody *nbody, double *kinetic, double *potential);

#endif
