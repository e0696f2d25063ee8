/* Reading the statuses that a kernel's fragments write; see lang/schedule.h. */
#ifndef FM_ARRAY_KERNEL_STATUS_H
#define FM_ARRAY_KERNEL_STATUS_H

#include "device/pass.h"

fm_status fm_status_compile(fm_device *device, fm_program **program);

/* Notes any but FM_FINISHED in `record`, without waiting. That is made when first needed, and the
 * caller frees it. No later area may be larger than the first. */
fm_status fm_record_statuses(fm_device *device, const fm_texture *statuses, fm_rect area,
                             fm_texture *record);

fm_status fm_worst_status(fm_device *device, const fm_texture *statuses, fm_rect area, int *worst);

/* The fragment that holds the first thread at fault. */
fm_status fm_locate_fault(fm_device *device, const fm_texture *statuses, fm_rect area,
                          fm_rect *fragment);

#endif
