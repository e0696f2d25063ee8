/* One run of `fragmill lbm`. */
#ifndef FM_APP_LBM_RUN_H
#define FM_APP_LBM_RUN_H

#include "app/simulation/simulation.h"
#include "jobs/lbm/unstable.h"

typedef struct lbm_run {
    sim_run sim;
    fm_flow flow;
    fm_scene_changes changes;
    json_t *physics; /* of the scene before any painting */
} lbm_run;

/* physics.c: what a resumed run must share with the first. */
json_t *lbm_physics(const fm_scene *scene);

/* checkpoint.c. Reading checks the whole file, and leaves it at the populations. */
fm_status lbm_read_checkpoint(FILE *file, json_t *physics, fm_flow *flow, fm_run_record *record);
fm_status lbm_begin_checkpoint(sim_run *sim, fm_checkpoint_writer *writer, const char *path);

/* results.c */
fm_status lbm_save_forces(sim_run *sim);
fm_status lbm_save_frame(sim_run *sim, const fm_path *paths);
fm_status lbm_save_results(lbm_run *lbm);

#endif
