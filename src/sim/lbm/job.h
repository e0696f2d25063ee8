/* Lattice Boltzmann as the tuner sees it. */
#ifndef FM_SIM_LBM_JOB_H
#define FM_SIM_LBM_JOB_H

#include "core/tuner.h"
#include "sim/lbm/lattice.h"

extern const fm_job fm_lbm_job;

/* Checks a known answer with the very shaders that this flow would use. */
fm_status fm_lbm_check_variant(fm_device *device, int variant, const fm_lbm_desc *flow);

/* fm_lbm_new, for the program: `variant` is a name, or NULL for the tuner's choice. Unless it is
 * `binding`, a variant that does not work here gives way to one that does. */
fm_status fm_lbm_new_with(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc,
                          const char *variant, bool binding);

#endif
