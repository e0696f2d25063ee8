/* What lbm, nbody and pic share: the run's folder, the loop with its progress, frames and
 * checkpoints, and resuming. Each job's own run starts with a sim_run. */
#ifndef FM_APP_SIMULATION_SIMULATION_H
#define FM_APP_SIMULATION_SIMULATION_H

#include "app/files/checkpoint.h"
#include "app/files/host_array.h"
#include "app/live.h"
#include "app/simulation/run_folder.h"

#define SIM_HELP                                                                  \
    "  --frames EVERY       save pictures to DIR/frames at every so many steps\n" \
    "  --resume             continue from DIR's checkpoint\n"                     \
    "  --overwrite          replace the run in DIR\n"                             \
    "  --checkpoint-every S seconds between checkpoints, or never; 300 unless given\n" LIVE_HELP

typedef struct sim_run sim_run;

typedef struct sim_position {
    int64_t steps;
    const char *variant;
} sim_position;

typedef struct sim_kind {
    const char *on_divergence; /* advice */
    const char *rate_unit;     /* for `work_per_step` a second */
    bool allows_zero_steps;    /* --steps 0 writes its start */
    sim_position (*position)(const sim_run *sim);
    /* Makes up to so many steps. Once cancelled, it leaves a state that can be saved. */
    fm_status (*advance)(sim_run *sim, int64_t steps);
    /* These two deal with all of a checkpoint but the state. Reading fills in the record. */
    fm_status (*read_checkpoint)(sim_run *sim);
    fm_status (*begin_checkpoint)(sim_run *sim, fm_checkpoint_writer *writer, const char *path);
    fm_status (*move_state)(sim_run *sim, const fm_state_stream *stream);
    fm_status (*save_tables)(sim_run *sim);
    fm_status (*save_pictures)(sim_run *sim, const fm_path *paths); /* one for each series */
    fm_status (*watch)(sim_run *sim, fm_subject **subject);
} sim_kind;

struct sim_run {
    cli *run;
    const sim_kind *kind;
    fm_run_folder folder;
    const char *variant;       /* from --variant */
    int64_t total;             /* from --steps, or 0 */
    int64_t frame_interval;    /* 0 for no frames */
    double checkpoint_seconds; /* infinite for none at all */
    bool has_total;
    bool is_endless; /* live, with no --steps */

    /* The job sets these before the loop. */

    int64_t last_step;
    const bool *settled; /* if the run may end before that */
    double work_per_step;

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

/* It asks for the variant that --variant names, or else for the one that the checkpoint used. */
fm_status sim_open_device(sim_run *sim, const fm_job *job);

/* Loads the checkpoint, if there is one, and steps to the end. Wherever an endless run is stopped
 * is its end. */
fm_status sim_loop(sim_run *sim);

/* Passes on the run's status. */
fm_status sim_close(sim_run *sim, fm_status status);

/* For the results. */
fm_status sim_save_array(sim_run *sim, const char *name, const fm_host_array *array);
fm_status sim_save_summary(sim_run *sim); /* the report, with what all runs have; it comes last */
fm_status sim_save_report(sim_run *sim);  /* the same, for a folder of runs */
double sim_rate(const sim_run *sim);

#endif
