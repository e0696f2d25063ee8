/* Lattice Boltzmann as the tuner sees it. */
#ifndef FM_JOBS_LBM_JOB_H
#define FM_JOBS_LBM_JOB_H

#include "device/tuner.h"
#include "jobs/lbm/lattice.h"
#include "jobs/lbm/unstable.h"

/* Checks a known answer with the very shaders that this flow would use. */
fm_status fm_lbm_check_variant(fm_device *device, int variant, const fm_domain *flow);

/* choice.c: with the variant that was asked for, or else the best that can run it. */
fm_status fm_lbm_choose_and_create(fm_device *device, fm_lbm **lbm, const fm_domain *domain);

#endif
