/* The folder of a simulation's results and checkpoint, locked while it is in use. */
#ifndef FM_IO_RUN_FOLDER_H
#define FM_IO_RUN_FOLDER_H

#include "compat/lock.h"
#include "core/error.h"

#define FM_CHECKPOINT_NAME "checkpoint.bin"

typedef struct fm_path {
    char text[FM_PATH_MAX];
} fm_path;

typedef struct fm_run_folder {
    const char *path;
    bool resume, overwrite;

    fm_lock lock;
    bool has_checkpoint; /* to resume from */
    bool begun;
} fm_run_folder;

/* Creates and locks it. One that holds a run is refused, unless that is resumed or overwritten. */
fm_status fm_run_folder_open(fm_run_folder *folder, fm_error *error);
void fm_run_folder_close(fm_run_folder *folder);

/* Call this before each write. Only then does an overwritten run go, or a resumed one's frames past
 * those that its checkpoint knows, so a run that fails earlier harms nothing. */
fm_status fm_run_folder_begin(fm_run_folder *folder, int64_t frames_kept, fm_error *error);

fm_path fm_run_file(const fm_run_folder *folder, const char *name);

/* frames/SERIES_000001.png; it creates frames/. */
fm_path fm_run_frame(const fm_run_folder *folder, const char *series, int64_t number);

#endif
