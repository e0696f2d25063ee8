/* Bodies under gravity, on the device. Every call belongs between fm_device_enter and
 * fm_device_leave. Those that sum over pairs can be cancelled, and leave the state whole. */
#ifndef FM_JOBS_NBODY_NBODY_H
#define FM_JOBS_NBODY_NBODY_H

#include "jobs/nbody/gravity.h"
#include "jobs/nbody/units.h"

struct fm_nbody {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_system desc; /* its bodies are `now` */
    fm_body *now;   /* as last read, in the user's units */
    fm_nbody_units units;
    fm_gravity gravity, survey;
    fm_nbody_pace pace;
    bool is_fixed;   /* its steps need no surveys */
    bool may_extend; /* its precision */
    bool has_told;   /* of short steps */
    size_t closest[2];

    int current;
    bool knows_accelerations;
    fm_grid positions[2], velocities[2], accelerations, sums;
    float (*texels)[4]; /* room for two planes of one of those */
};

/* bodies.c */
fm_status fm_nbody_compile(fm_device *device, int variant);
/* With a fixed step. Call `free` even if `create` fails. */
fm_status fm_nbody_create(fm_device *device, fm_nbody **nbody, const fm_system *desc, int variant);
void fm_nbody_free(fm_nbody **nbody);
/* Takes up a variant of the other precision. Before the first leap, nothing is lost to rounding. */
fm_status fm_nbody_change_variant(fm_nbody *nbody, int variant);

/* A kick, and a drift for this share of dt. One leap's second half kick and the next one's first
 * are made as one, so the velocities then lag behind. */
fm_status fm_nbody_leap(fm_nbody *nbody, double share);
/* Fills the spare copy of the velocities with those of the present. */
fm_status fm_nbody_catch_up(fm_nbody *nbody);

/* Into `texels`. */
fm_status fm_nbody_download(fm_nbody *nbody, const fm_grid *grid);
/* These fill in `now`: the first its positions, and the others all of it. */
fm_status fm_nbody_read_positions(fm_nbody *nbody);
fm_status fm_nbody_read_all(fm_nbody *nbody);
fm_status fm_nbody_measure(fm_nbody *nbody, double *kinetic, double *potential);
double fm_nbody_time(const fm_nbody *nbody);

fm_status fm_nbody_move_numbers(fm_nbody *nbody, const fm_state_stream *stream);

/* pace.c: choosing the steps and the precision. */
fm_status fm_nbody_set_out(fm_nbody *nbody, const fm_nbody_desc *desc);
fm_status fm_nbody_advance(fm_nbody *nbody, int64_t steps);
/* Between a short step's leaps, the bodies are at no time at all. */
fm_status fm_nbody_finish_short_step(fm_nbody *nbody);

#endif
