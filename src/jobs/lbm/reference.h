/* The known answer that a variant must reach: the same scheme, a population at a time, in doubles.
 */
#ifndef FM_JOBS_LBM_REFERENCE_H
#define FM_JOBS_LBM_REFERENCE_H

#include "jobs/lbm/domain.h"

/* Runs a small flow from rest, with no ramp. `loads` is the force, and then its moment about the
 * grid's corner. */
fm_status fm_lbm_reference(const fm_domain *domain, int steps, double velocity[][3],
                           double loads[6]);

#endif
