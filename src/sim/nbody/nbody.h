/* Bodies under gravity, stepped by the leapfrog. Every call belongs between fm_device_enter and
 * fm_device_leave. Those that sum over pairs can be cancelled, and leave the state whole. */
#ifndef FM_SIM_NBODY_NBODY_H
#define FM_SIM_NBODY_NBODY_H

#include "sim/nbody/gravity.h"
#include "sim/nbody/units.h"
#include "sim/particles.h"

/* A step's second half kick and the next one's first are made as one. So after the first step,
 * `velocities` lag half a step behind. */
typedef struct fm_nbody {
    fm_device *device;
    fm_nbody_desc desc;
    fm_nbody_units units;
    fm_gravity gravity;
    int64_t steps;
    int current;
    bool knows_accelerations;
    fm_texture positions[2][2], velocities[2][2]; /* [copy][plane] */
    fm_texture accelerations[2], potentials[2];
    float (*texels)[4]; /* room for each plane of one of those */
    fm_body *now;       /* as last read, in the user's units */
} fm_nbody;

fm_status fm_nbody_compile(fm_device *device, int variant);

/* Call `free` even if `start` fails. */
fm_status fm_nbody_start(fm_nbody *nbody, fm_device *device, const fm_nbody_desc *desc,
                         int variant);
void fm_nbody_free(fm_nbody *nbody);

fm_status fm_nbody_advance(fm_nbody *nbody, int64_t steps);

/* Both fill in `now`: the first its positions, and the second all of it. */
fm_status fm_nbody_read_positions(fm_nbody *nbody);
fm_status fm_nbody_measure(fm_nbody *nbody, fm_energy *energy);

int64_t fm_nbody_state_size(const fm_nbody_desc *desc);
fm_status fm_nbody_move_state(fm_nbody *nbody, const fm_state_stream *stream);

#endif
