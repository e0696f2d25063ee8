/* A flow's checkpoint, in a form that any device and variant can load. */
#ifndef FM_IO_LBM_CHECKPOINT_H
#define FM_IO_LBM_CHECKPOINT_H

#include "io/checkpoint.h"
#include "io/lbm/forces.h"
#include "sim/lbm/lattice.h"

/* What a flow's run has found so far. */
typedef struct fm_lbm_history {
    bool settled;
    fm_force_log forces;
    int64_t painted_at; /* the last step at which the obstacle changed, or 0 */
} fm_lbm_history;

/* These two belong between fm_device_enter and fm_device_leave, and fail with the device's error.
 */
fm_status fm_lbm_checkpoint_save(const char *path, const fm_scene *scene,
                                 const fm_run_record *record, const fm_lbm_history *history,
                                 fm_lbm *lbm);
fm_status fm_lbm_checkpoint_load(FILE *file, const fm_run_record *record, fm_lbm *lbm);

/* Checks the whole file, and that it is of this scene, and leaves it ready for loading. The scene
 * gets any painted obstacle. */
fm_status fm_lbm_checkpoint_read(FILE *file, fm_scene *scene, fm_run_record *record,
                                 fm_lbm_history *history, fm_error *error);

/* physics.c: what a resumed run must share with the first. */
json_t *fm_scene_physics(const fm_scene *scene);

/* Gives the scene levels that may change, while its physics still names its own obstacle. */
fm_status fm_scene_allow_painting(fm_scene *scene, fm_error *error);

#endif
