/* A flow's colour scales, in the scene's units. They follow from the scene, not the flow, so that
 * frames and runs can be compared. */
#ifndef FM_JOBS_LBM_SCENE_SCALES_H
#define FM_JOBS_LBM_SCENE_SCALES_H

#include "jobs/lbm/scene/scene.h"
#include "picture/scale.h"

/* Its ends are equal if the scene gives no clue. */
fm_scale fm_scene_scale(const fm_scene *scene, fm_flow_picture picture);

#endif
