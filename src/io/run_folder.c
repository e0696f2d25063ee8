#include "io/run_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* Of every job, since one job's run may replace another's. */
static const char *const results[] = {
    "summary.json",  "velocity.npy", "density.npy", "pressure.npy", "fields.vti", "speed.png",
    "vorticity.png", "forces.csv",   "energy.csv",  "energy.png",   "final.csv",  "bodies.png",
    "field.npy",     "charge.npy",   "phase.png",   "field.png",    NULL
};
static const char *const all_series[] = { "speed", "vorticity", "bodies", "phase", "field", NULL };

fm_path fm_run_file(const fm_run_folder *folder, const char *name)
{
    fm_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder->path, name);
    return path;
}

static fm_path frame_path(const fm_run_folder *folder, const char *series, int64_t number)
{
    char name[64];
    snprintf(name, sizeof name, "frames/%s_%06" PRId64 ".png", series, number);
    return fm_run_file(folder, name);
}

fm_path fm_run_frame(const fm_run_folder *folder, const char *series, int64_t number)
{
    fm_os_make_folder(fm_run_file(folder, "frames").text); /* writing the frame reports a failure */
    return frame_path(folder, series, number);
}

static bool exists(fm_path path)
{
    return fm_os_exists(path.text);
}

static fm_status check_contents(fm_run_folder *folder, fm_error *error)
{
    bool has_checkpoint = exists(fm_run_file(folder, FM_CHECKPOINT_NAME)), has_results = false;
    for (const char *const *name = results; *name; name++)
        has_results |= exists(fm_run_file(folder, *name));
    bool has_frames = false;
    for (const char *const *series = all_series; *series; series++)
        has_frames |= exists(frame_path(folder, *series, 1));
    folder->has_checkpoint = has_checkpoint && folder->resume;
    if (folder->resume && has_results && !has_checkpoint)
        return FM_FAIL(error, FM_E_ARGUMENT,
                       "%s holds results but no " FM_CHECKPOINT_NAME
                       " to resume from; give --overwrite to start again",
                       folder->path);
    if ((has_checkpoint || has_results || has_frames) && !folder->resume && !folder->overwrite)
        return FM_FAIL(error, FM_E_ARGUMENT,
                       "%s already holds a run; give --resume to continue it or --overwrite to "
                       "replace it",
                       folder->path);
    return FM_OK;
}

fm_status fm_run_folder_open(fm_run_folder *folder, fm_error *error)
{
    enum {
        LONGEST_NAME = 100
    };
    folder->lock.descriptor = -1;
    if (folder->resume && folder->overwrite)
        return FM_FAIL(error, FM_E_ARGUMENT, "give --resume or --overwrite, not both");
    if (!*folder->path || strlen(folder->path) > FM_PATH_MAX - LONGEST_NAME)
        return FM_FAIL(error, FM_E_ARGUMENT, "the folder's name is empty or too long");
    fm_lock_result result = fm_os_make_folder(folder->path)
                                ? fm_lock_try(&folder->lock, fm_run_file(folder, "run.lck").text)
                                : FM_LOCK_FAILED;
    if (result == FM_LOCK_FAILED)
        return FM_FAIL(error, errno == ENOTDIR ? FM_E_ARGUMENT : FM_E_FILE,
                       "%s: cannot use it as a folder: %s", folder->path, strerror(errno));
    if (result == FM_LOCK_TAKEN)
        return FM_FAIL(error, FM_E_BUSY, "%s is in use by another run; see its run.lck",
                       folder->path);
    return check_contents(folder, error);
}

void fm_run_folder_close(fm_run_folder *folder)
{
    fm_lock_release(&folder->lock);
}

static fm_status clear_away(fm_path path, fm_error *error)
{
    return fm_os_remove(path.text)
               ? FM_OK
               : FM_FAIL(error, FM_E_FILE, "%s: cannot remove it: %s", path.text, strerror(errno));
}

/* From the last, so that a failure leaves no gap to hide the rest from the next run. */
static fm_status clear_frames(const fm_run_folder *folder, const char *series, int64_t kept,
                              fm_error *error)
{
    int64_t last = kept;
    while (exists(frame_path(folder, series, last + 1)))
        last++;
    for (; last > kept; last--)
        FM_TRY(clear_away(frame_path(folder, series, last), error));
    return FM_OK;
}

fm_status fm_run_folder_begin(fm_run_folder *folder, int64_t frames_kept, fm_error *error)
{
    if (folder->begun)
        return FM_OK;
    fm_sweep_folder(folder->path);
    fm_sweep_folder(fm_run_file(folder, "frames").text);
    for (const char *const *name = results; *name && !folder->resume; name++)
        FM_TRY(clear_away(fm_run_file(folder, *name), error));
    if (!folder->resume)
        FM_TRY(clear_away(fm_run_file(folder, FM_CHECKPOINT_NAME), error));
    for (const char *const *series = all_series; *series; series++)
        FM_TRY(clear_frames(folder, *series, frames_kept, error));
    folder->begun = true;
    return FM_OK;
}
