/* Gravity as the tuner, selftest and bench see it. */
#ifndef FM_SIM_NBODY_JOB_H
#define FM_SIM_NBODY_JOB_H

#include "sim/nbody/nbody.h"

extern const fm_job fm_nbody_job, fm_nbody_extended_job;

/* The variant called `name`, if that is given and works. Otherwise, unless it is `binding`, the
 * best for so many steps. */
fm_status fm_nbody_choose(fm_device *device, const fm_nbody_desc *desc, int64_t steps,
                          const char *name, bool binding, int *variant);

fm_status fm_nbody_time_step(fm_nbody *nbody, double *seconds);

/* In double precision on the host: the acceleration of one body, and then its potential. */
void fm_nbody_reference(const fm_nbody_desc *desc, size_t index, double pull[4]);

#endif
