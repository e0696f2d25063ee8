/* A plasma in the live window: its phase space, charge and field. */
#ifndef FM_LIVE_PLASMA_H
#define FM_LIVE_PLASMA_H

#include "live/sample.h"
#include "live/subject.h"
#include "sim/pic/pic.h"

typedef struct fm_live_plasma {
    fm_subject subject;
    fm_pic *pic;
    fm_deposit phase_space;
    fm_samples samples;
    char title[64];
} fm_live_plasma;

fm_subject *fm_watch_plasma(fm_live_plasma *plasma, fm_pic *pic);

#endif
