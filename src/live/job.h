/* The live window's shaders, for `selftest`, which needs no display to check them. */
#ifndef FM_LIVE_JOB_H
#define FM_LIVE_JOB_H

#include "core/tuner.h"

extern const fm_job fm_live_job;

#endif
