/* A flow's colour scales, in the scene's units. They follow from the scene, not the flow, so that
 * frames and runs can be compared. */
#ifndef FM_JOBS_LBM_SCENE_SCALES_H
#define FM_JOBS_LBM_SCENE_SCALES_H

#include "jobs/lbm/scene/scene.h"
#include "picture/scale.h"

fm_scale fm_speed_scale(const fm_scene *scene);
fm_scale fm_vorticity_scale(const fm_scene *scene);
fm_scale fm_pressure_scale(const fm_scene *scene);

#endif
