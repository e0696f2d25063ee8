/* The bodies as users give them, and the units in which the device sees them: at rest about their
 * centre of mass, with their extent and their total G m both near 1. */
#ifndef FM_JOBS_NBODY_UNITS_H
#define FM_JOBS_NBODY_UNITS_H

#include "jobs/nbody/unstable.h"

enum {
    FM_FINEST_DISTANCE_BITS = 36 /* any closer, and the shaders would not give the true force */
};

typedef struct fm_system {
    size_t count;
    const fm_body *bodies;
    double g, softening, dt;
    bool extended;
} fm_system;

/* Length and time are powers of two, so changing units rounds nothing. */
typedef struct fm_nbody_units {
    fm_body centre; /* with the total mass */
    double length, time;
} fm_nbody_units;

/* Checks a descriptor, and fills in its defaults. */
fm_status fm_system_of(const fm_nbody_desc *desc, fm_system *system);

/* Refuses what would leave the range of floats that stop at 2^max_exponent. */
fm_status fm_nbody_find_units(const fm_system *desc, int max_exponent, fm_nbody_units *units);

/* Its mass becomes G m. */
fm_body fm_body_on_device(const fm_system *desc, const fm_nbody_units *units, size_t index);

#endif
