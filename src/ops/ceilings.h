/* The most that any fragment shader can do on a device, for judging a job's rate. */
#ifndef FM_OPS_CEILINGS_H
#define FM_OPS_CEILINGS_H

#include <fragmill/device.h>

typedef struct fm_ceilings {
    double flops_per_second; /* a multiply-add counts as two */
    double bytes_per_second; /* read plus written */
} fm_ceilings;

fm_status fm_measure_ceilings(fm_device *device, fm_ceilings *ceilings);

#endif
