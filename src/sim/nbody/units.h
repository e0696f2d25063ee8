/* The bodies as users give them, and the units in which the device sees them: at rest about their
 * centre of mass, with their extent and their total G m both near 1. */
#ifndef FM_SIM_NBODY_UNITS_H
#define FM_SIM_NBODY_UNITS_H

#include "core/error.h"

enum {
    FM_MOST_BODIES = 1 << 24,
    FM_FINEST_DISTANCE_BITS = 36 /* any closer, and the shaders would not give the true force */
};

typedef struct fm_body {
    double mass, position[3], velocity[3];
} fm_body;

typedef struct fm_nbody_desc {
    size_t count;
    const fm_body *bodies; /* they must outlast the simulation */
    double g, softening, dt;
    bool extended;
} fm_nbody_desc;

/* Length and time are powers of two, so changing units rounds nothing. */
typedef struct fm_nbody_units {
    fm_body centre; /* with the total mass */
    double length, time;
} fm_nbody_units;

fm_body fm_centre_of(const fm_body *bodies, size_t count);

/* Refuses what would leave the range of floats that stop at 2^max_exponent. */
fm_status fm_nbody_find_units(const fm_nbody_desc *desc, int max_exponent, fm_nbody_units *units,
                              fm_error *error);

/* Its mass becomes G m. */
fm_body fm_body_on_device(const fm_nbody_desc *desc, const fm_nbody_units *units, size_t index);

/* With next to no softening, two bodies that the device would see at one point give FM_E_RANGE. */
fm_status fm_nbody_find_twins(const fm_nbody_desc *desc, const fm_nbody_units *units,
                              size_t twins[2], fm_error *error);

#endif
