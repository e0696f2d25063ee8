/* A flow in the live window, where its obstacle can be painted. */
#ifndef FM_LIVE_FLOW_H
#define FM_LIVE_FLOW_H

#include "io/lbm/checkpoint.h"
#include "live/sample.h"
#include "live/subject.h"

typedef struct fm_live_flow {
    fm_subject subject;
    fm_lbm *lbm;
    fm_scene *scene;
    fm_lbm_history *history;
    fm_samples samples;
    fm_texture solid;
} fm_live_flow;

fm_subject *fm_watch_flow(fm_live_flow *flow, fm_lbm *lbm, fm_scene *scene,
                          fm_lbm_history *history);

#endif
