/* What lbm, nbody and pic share: the run's folder, the loop with its progress, frames and
 * checkpoints, and resuming. Each job's own run starts with a sim_run. */
#ifndef FM_CLI_SIMULATION_H
#define FM_CLI_SIMULATION_H

#include "cli/live.h"
#include "io/checkpoint.h"
#include "io/host_array.h"
#include "io/run_folder.h"

#define SIM_HELP                                                                  \
    "  --frames EVERY       save pictures to DIR/frames at every so many steps\n" \
    "  --resume             continue from DIR's checkpoint\n"                     \
    "  --overwrite          replace the run in DIR\n"                             \
    "  --checkpoint-every S seconds between checkpoints, or never; 300 unless given\n" LIVE_HELP

typedef struct sim_run sim_run;

typedef struct sim_kind {
    const char *const *series; /* of frames, NULL-ended */
    const char *on_divergence; /* advice */
    const char *rate_unit;     /* for `work_per_step` a second */

    /* Checks `checkpoint`, and fills in the record. It fails with the run's error. */
    fm_status (*read_checkpoint)(sim_run *sim);

    /* The rest fail with the device's error. These two are called with the device entered. */
    fm_status (*load_checkpoint)(sim_run *sim);
    fm_status (*save_checkpoint)(sim_run *sim, const char *path);

    /* Makes up to so many steps. Once cancelled, it leaves a state that can be saved. */
    fm_status (*advance)(sim_run *sim, int64_t steps);
    fm_status (*save_tables)(sim_run *sim);
    fm_status (*save_pictures)(sim_run *sim, const fm_path *paths); /* one for each series */
} sim_kind;

struct sim_run {
    cli *run;
    const sim_kind *kind;
    fm_run_folder folder;
    const char *variant;       /* from --variant */
    int64_t total;             /* from --steps, or 0 */
    int64_t frame_interval;    /* 0 for no frames */
    double checkpoint_seconds; /* infinite for none at all */
    bool is_endless;           /* live, with no --steps */

    /* The job sets these before the loop. */
    const int64_t *steps_done;
    int64_t last_step;
    const bool *settled; /* if the run may end before that */
    double work_per_step;
    fm_subject *subject; /* for --live */

    live_window window;
    FILE *checkpoint; /* to resume from */
    fm_run_record record;
    int64_t first_step, saved_at; /* -1 until there is a checkpoint */
    double started, last_saved, stepping_seconds;
};

/* cli_parse, with the options above, -o, --steps and --variant. `subject` is the one argument. */
fm_status sim_parse(sim_run *sim, const cli_option *options, const char *subject);

/* Locks the folder, and reads any checkpoint to resume from. */
fm_status sim_open_folder(sim_run *sim);

/* The variant that was asked for, or else the one that the checkpoint used, or else NULL. */
const char *sim_wanted_variant(const sim_run *sim);

/* Loads the checkpoint, if there is one, and steps to the end. Wherever an endless run is stopped
 * is its end. */
fm_status sim_loop(sim_run *sim, const char *variant);

/* Passes on the run's status. */
fm_status sim_close(sim_run *sim, fm_status status);

void sim_show_warnings(cli *run, fm_error *lines);

/* For the results. These fail with the device's error. */
fm_status sim_begin_writing(sim_run *sim);
fm_status sim_save_array(sim_run *sim, const char *name, const fm_host_array *array);
fm_status sim_save_summary(sim_run *sim); /* the report, with what all runs have */
double sim_rate(const sim_run *sim);

#endif
