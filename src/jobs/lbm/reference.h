/* The known answer that a variant must reach: the same scheme, a population at a time, in doubles.
 */
#ifndef FM_JOBS_LBM_REFERENCE_H
#define FM_JOBS_LBM_REFERENCE_H

#include "jobs/lbm/geometry.h"

enum {
    FM_LBM_REFERENCE_WIDTH = 39,
    FM_LBM_REFERENCE_HEIGHT = 22,
    FM_LBM_REFERENCE_CELLS = FM_LBM_REFERENCE_WIDTH * FM_LBM_REFERENCE_HEIGHT
};

/* Runs a flow of that size from rest, with no ramp. False if there is no memory for it. */
bool fm_lbm_reference(const fm_lbm_desc *desc, int steps, double velocity[][2], double force[2]);

#endif
