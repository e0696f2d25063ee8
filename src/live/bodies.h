/* Bodies in the live window, seen along each axis in turn. */
#ifndef FM_LIVE_BODIES_H
#define FM_LIVE_BODIES_H

#include "live/sample.h"
#include "live/subject.h"
#include "sim/nbody/nbody.h"

typedef struct fm_live_bodies {
    fm_subject subject;
    fm_nbody *nbody;
    double reach; /* from the centre of mass to the picture's side, in the user's units */
    bool can_scatter;
    fm_texture counts;
    fm_samples samples;
    char title[64];
} fm_live_bodies;

fm_status fm_dots_compile(fm_device *device, fm_program **program);
fm_subject *fm_watch_bodies(fm_live_bodies *bodies, fm_nbody *nbody);

#endif
