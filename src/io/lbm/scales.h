/* A flow's colour scales, in the scene's units. They follow from the scene, not the flow, so that
 * frames and runs can be compared. */
#ifndef FM_IO_LBM_SCALES_H
#define FM_IO_LBM_SCALES_H

#include "io/lbm/scene.h"
#include "io/pictures/scale.h"

static inline double fm_speed_unit(const fm_scene *scene)
{
    return scene->dx / scene->dt;
}

fm_scale fm_speed_scale(const fm_scene *scene);
fm_scale fm_vorticity_scale(const fm_scene *scene);
fm_scale fm_pressure_scale(const fm_scene *scene);

#endif
