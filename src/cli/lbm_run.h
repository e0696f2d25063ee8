/* One run of `fragmill lbm`. */
#ifndef FM_CLI_LBM_RUN_H
#define FM_CLI_LBM_RUN_H

#include "cli/simulation.h"
#include "live/flow.h"

typedef struct lbm_run {
    sim_run sim;
    fm_scene scene;
    const char *picture;
    fm_lbm *lbm;
    fm_lbm_history history;
    fm_live_flow live;
    double change; /* at the last convergence test */
} lbm_run;

/* lbm_steps.c: how long a flow runs, with force samples and convergence tests on the way. */
int64_t lbm_last_step(const fm_scene *scene);
fm_status lbm_advance(sim_run *sim, int64_t steps);

/* lbm_results.c */
fm_status lbm_save_forces(sim_run *sim);
fm_status lbm_save_frame(sim_run *sim, const fm_path *paths);
fm_status lbm_save_results(lbm_run *flow);

#endif
