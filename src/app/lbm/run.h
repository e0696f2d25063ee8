/* One run of `fragmill lbm`. */
#ifndef FM_APP_LBM_RUN_H
#define FM_APP_LBM_RUN_H

#include "app/simulation/simulation.h"
#include "jobs/lbm/unstable.h"

enum {
    LBM_CHECKPOINT_VERSION = 2,
    LBM_FIELDS = FM_FLOW_PICTURES, /* the series of frames after the pictures' */
    LBM_MOST_ANGLES = 721
};

/* What the command line asks for. */
typedef struct lbm_options {
    fm_scene_changes changes;
    double angles[LBM_MOST_ANGLES];
    int angle_count;
    bool is_sweep;
    cli_list probes;
    const char *slice;
    bool has_orbit;
    fm_picture_options pictures; /* but for the slice */
    unsigned series;             /* a bit for each that --frames saves; 0 for the usual */
} lbm_options;

/* A frame that was saved as fields. */
typedef struct lbm_frame {
    uint32_t number, step[2]; /* the low word first */
} lbm_frame;

typedef struct lbm_run {
    sim_run sim;
    const lbm_options *options;
    fm_scene_changes changes;
    fm_flow flow;
    fm_picture_options pictures;
    json_t *physics; /* of the scene before any painting */
    lbm_frame *frames;
    size_t frame_count, frame_room;
} lbm_run;

/* options.c. The second reads those that depend on the scene. */
fm_status lbm_parse(sim_run *sim, lbm_options *options);
fm_status lbm_apply_options(lbm_run *lbm);

/* run.c: `lbm` starts with its sim_run parsed, its options and its changes. */
fm_status lbm_simulate(lbm_run *lbm);
extern const sim_kind lbm_kind;

/* sweep.c: a run for each angle, like that one, in folders within its own. */
fm_status lbm_sweep(const lbm_run *model);
/* A single run. If it replaces a sweep, that one's runs go too. */
fm_status lbm_simulate_one(lbm_run *lbm);

/* physics.c: what a resumed run must share with the first. */
json_t *lbm_physics(const fm_scene *scene);
/* As fm_checkpoint_compare, for a checkpoint of that version. */
fm_status lbm_compare_physics(json_t *theirs, const fm_scene *scene, int version);

/* checkpoint.c. Opening checks the whole file. Reading then leaves it at the populations. */
fm_status lbm_open_checkpoint(FILE *file, fm_run_record *record, json_t **header);
fm_status lbm_read_checkpoint(FILE *file, json_t *header, lbm_run *lbm);
fm_status lbm_begin_checkpoint(sim_run *sim, fm_checkpoint_writer *writer, const char *path);

/* tables.c */
fm_status lbm_save_tables(sim_run *sim);
fm_status lbm_save_charts(lbm_run *lbm);

/* results.c */
fm_status lbm_save_frame(sim_run *sim, const fm_path *paths);
fm_status lbm_save_results(lbm_run *lbm);

/* summary.c */
void lbm_describe(const fm_scene *scene);
fm_status lbm_save_summary(lbm_run *lbm, const fm_flow_fields *fields);

#endif
