/* The parts of reading a scene. */
#ifndef FM_JOBS_LBM_SCENE_SCENE_H
#define FM_JOBS_LBM_SCENE_SCENE_H

#include "jobs/json_reader.h"
#include "jobs/lbm/geometry.h"
#include "jobs/lbm/scene/outline.h"

/* obstacles.c: draws the scene's "obstacles", whose pictures lie beside the file `name`. */
fm_status fm_scene_draw_obstacles(const fm_json_place *root, const char *name,
                                  const fm_scene_changes *changes, double cells_per_unit,
                                  fm_outline *outline);

/* gap.c: the mean speed through the narrowest gap that the inflow must pass, or else 0. */
fm_status fm_speed_in_gap(const fm_lbm_desc *desc, double *speed);

#endif
