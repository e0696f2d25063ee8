/* The folder of a simulation's results and checkpoint, locked while it is in use.
 *
 * A run that is to replace another writes to a folder within it, until it has something worth
 * keeping. So a run that fails earlier harms nothing. */
#ifndef FM_APP_SIMULATION_RUN_FOLDER_H
#define FM_APP_SIMULATION_RUN_FOLDER_H

#include "app/cli.h"
#include "compat/lock.h"

#define FM_CHECKPOINT_NAME "checkpoint.bin"

typedef struct fm_path {
    char text[FM_PATH_MAX];
} fm_path;

typedef struct fm_run_folder {
    cli *run;
    const char *path;
    bool resume, overwrite;
    fm_lock lock;
    bool has_checkpoint; /* to resume from */
    bool is_staged;      /* the run that it replaces is still there */
} fm_run_folder;

/* Creates and locks it. One that holds a run is refused, unless that is resumed or overwritten. So
 * is one that holds an input under a result's name. */
fm_status fm_run_folder_open(fm_run_folder *folder);
void fm_run_folder_close(fm_run_folder *folder);

/* From an earlier run. */
bool fm_run_folder_holds(const fm_run_folder *folder, const char *name);

/* Removes what a killed run left, such as frames past those that its checkpoint knows. */
fm_status fm_run_folder_tidy(fm_run_folder *folder, int64_t frames_kept);
/* Puts what has been written in the place of any run that it replaces. */
fm_status fm_run_folder_commit(fm_run_folder *folder);

/* Where to write. A frame is frames/SERIES_000001.png or the like, and this creates frames/. */
fm_path fm_run_file(const fm_run_folder *folder, const char *name);
fm_path fm_run_frame(const fm_run_folder *folder, const char *series, int64_t number);

#endif
