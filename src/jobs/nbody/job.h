/* Gravity as the tuner, selftest and bench see it. */
#ifndef FM_JOBS_NBODY_JOB_H
#define FM_JOBS_NBODY_JOB_H

#include "jobs/nbody/nbody.h"

/* The best variant for so many bodies and steps. */
fm_status fm_nbody_choose(fm_device *device, bool extended, size_t count, int64_t steps,
                          int *variant);

fm_status fm_nbody_time_step(fm_nbody *nbody, double *seconds);

/* In double precision on the host: the acceleration of one body, and then its potential. */
void fm_nbody_reference(const fm_system *desc, size_t index, double pull[4]);

#endif
