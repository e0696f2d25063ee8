/* The tuner's rankings on disk: a version line, then the variants' names, fastest first. The file's
 * name is a hash of all that the ranking depends on. Any trouble just means no ranking. */
#ifndef FM_DEVICE_TUNER_CACHE_H
#define FM_DEVICE_TUNER_CACHE_H

#include "device/tuner.h"

bool fm_tuning_load(const fm_device *device, const fm_job *job, int *order);
void fm_tuning_save(const fm_device *device, const fm_job *job, const int *order);

#endif
