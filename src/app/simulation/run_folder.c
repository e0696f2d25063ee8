#include "app/simulation/run_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static fm_path path_in(const fm_run_folder *folder, bool staged, const char *name)
{
    fm_path path;
    snprintf(path.text, sizeof path.text, "%s/%s%.99s", folder->path, staged ? "unfinished/" : "",
             name);
    return path;
}

typedef struct frame_name {
    char text[64];
} frame_name;

static frame_name name_frame(const char *series, int64_t number)
{
    frame_name name;
    int length = (int)strcspn(series, ".");
    snprintf(name.text, sizeof name.text, "frames/%.*s_%06" PRId64 "%s", length, series, number,
             series[length] ? series + length : ".png");
    return name;
}

fm_path fm_run_file(const fm_run_folder *folder, const char *name)
{
    return path_in(folder, folder->is_staged, name);
}

fm_path fm_run_frame(const fm_run_folder *folder, const char *series, int64_t number)
{
    fm_os_make_folder(fm_run_file(folder, "frames").text); /* writing the frame reports a failure */
    return fm_run_file(folder, name_frame(series, number).text);
}

static bool holds(const fm_run_folder *folder, bool staged, const char *name)
{
    return fm_os_exists(path_in(folder, staged, name).text);
}

bool fm_run_folder_holds(const fm_run_folder *folder, const char *name)
{
    return holds(folder, false, name);
}

typedef fm_status (*visitor)(fm_run_folder *folder, const char *name);

/* Of any series, since a resumed run may keep others than the first did. */
static fm_status visit_frame(fm_run_folder *folder, int64_t number, visitor visit, bool *exists)
{
    *exists = false;
    for (const cli_command *job = NULL; (job = cli_next_command(folder->run, job)) != NULL;) {
        for (const char *const *series = job->series; *series; series++) {
            frame_name name = name_frame(*series, number);
            if (!holds(folder, false, name.text) && !holds(folder, true, name.text))
                continue;
            *exists = true;
            if (visit)
                FM_TRY(visit(folder, name.text));
        }
    }
    return FM_OK;
}

/* From the last, so that a failure leaves no gap to hide the rest from the next run. */
static fm_status visit_frames(fm_run_folder *folder, int64_t skipped, visitor visit)
{
    int64_t end = skipped;
    bool exists = true;
    while (exists)
        visit_frame(folder, ++end, NULL, &exists);
    while (--end > skipped)
        FM_TRY(visit_frame(folder, end, visit, &exists));
    return FM_OK;
}

/* Of every job, since one job's run may replace another's. Each name comes once. */
static fm_status visit_results(fm_run_folder *folder, visitor visit)
{
    json_t *seen = json_object();
    fm_status status = FM_OK;
    for (const cli_command *job = NULL; (job = cli_next_command(folder->run, job)) != NULL;) {
        for (const char *const *name = job->files; *name && status == FM_OK; name++) {
            status = json_object_get(seen, *name) ? FM_OK : visit(folder, *name);
            json_object_set_new(seen, *name, json_null());
        }
    }
    json_decref(seen);
    return status == FM_OK ? visit(folder, "summary.json") : status;
}

static fm_status visit_all(fm_run_folder *folder, visitor visit)
{
    FM_TRY(visit(folder, FM_CHECKPOINT_NAME));
    FM_TRY(visit_frames(folder, 0, visit));
    return visit_results(folder, visit);
}

static fm_status require_absent(fm_run_folder *folder, const char *name)
{
    return holds(folder, false, name) ? FM_E_ARGUMENT : FM_OK;
}

static fm_status require_no_input(fm_run_folder *folder, const char *name)
{
    FM_TRY(cli_check_not_read(folder->run, path_in(folder, true, name).text));
    return cli_check_not_read(folder->run, path_in(folder, false, name).text);
}

static fm_status clear_away(fm_path path)
{
    return fm_os_remove(path.text)
               ? FM_OK
               : FM_FAIL(FM_E_FILE, "%s: cannot remove it: %s", path.text, strerror(errno));
}

static fm_status remove_result(fm_run_folder *folder, const char *name)
{
    return clear_away(path_in(folder, false, name));
}

static fm_status remove_staged(fm_run_folder *folder, const char *name)
{
    fm_os_remove(path_in(folder, true, name).text);
    return FM_OK;
}

static fm_status move_into_place(fm_run_folder *folder, const char *name)
{
    fm_path place = path_in(folder, false, name);
    if (!holds(folder, true, name))
        return clear_away(place);
    return fm_os_rename(path_in(folder, true, name).text, place.text)
               ? FM_OK
               : FM_FAIL(FM_E_FILE, "%s: cannot write it: %s. The rest of this run is in %s",
                         place.text, strerror(errno), path_in(folder, true, "").text);
}

static void remove_stage(fm_run_folder *folder)
{
    visit_all(folder, remove_staged);
    for (int i = 0; i < 2; i++) {
        fm_path path = path_in(folder, true, i ? "" : "frames");
        fm_sweep_folder(path.text);
        fm_remove_empty_folder(path.text);
    }
}

static fm_status check_contents(fm_run_folder *folder)
{
    bool has_checkpoint = holds(folder, false, FM_CHECKPOINT_NAME),
         has_run = visit_all(folder, require_absent) != FM_OK;
    FM_TRY(visit_all(folder, require_no_input));
    if (folder->resume && !has_checkpoint && visit_results(folder, require_absent) != FM_OK)
        return FM_FAIL(FM_E_ARGUMENT,
                       "%s holds results but no " FM_CHECKPOINT_NAME
                       " to resume from; give --overwrite to start again",
                       folder->path);
    if (has_run && !folder->resume && !folder->overwrite)
        return FM_FAIL(
            FM_E_ARGUMENT,
            "%s already holds a run; give --resume to continue it or --overwrite to replace it",
            folder->path);
    folder->has_checkpoint = has_checkpoint && folder->resume;
    folder->is_staged = has_run && folder->overwrite;
    return FM_OK;
}

fm_status fm_run_folder_open(fm_run_folder *folder)
{
    enum {
        LONGEST_NAME = 120
    };
    if (folder->resume && folder->overwrite)
        return FM_FAIL(FM_E_ARGUMENT, "give --resume or --overwrite, not both");
    if (!*folder->path || strlen(folder->path) > FM_PATH_MAX - LONGEST_NAME)
        return FM_FAIL(FM_E_ARGUMENT, "the folder's name is empty or too long");
    fm_lock_result result = fm_os_make_folder(folder->path)
                                ? fm_lock_try(&folder->lock, fm_run_file(folder, "run.lck").text)
                                : FM_LOCK_FAILED;
    if (result == FM_LOCK_FAILED)
        return FM_FAIL(errno == ENOTDIR ? FM_E_ARGUMENT : FM_E_FILE,
                       "%s: cannot use it as a folder: %s", folder->path, strerror(errno));
    if (result == FM_LOCK_TAKEN)
        return FM_FAIL(FM_E_BUSY, "%s is in use by another run; see its run.lck", folder->path);
    return check_contents(folder);
}

fm_status fm_run_folder_tidy(fm_run_folder *folder, int64_t frames_kept)
{
    remove_stage(folder);
    fm_sweep_folder(folder->path);
    fm_sweep_folder(path_in(folder, false, "frames").text);
    if (!folder->is_staged)
        return visit_frames(folder, frames_kept, remove_result);
    fm_path stage = path_in(folder, true, "");
    return fm_os_make_folder(stage.text)
               ? FM_OK
               : FM_FAIL(FM_E_FILE, "%s: cannot create it: %s", stage.text, strerror(errno));
}

fm_status fm_run_folder_commit(fm_run_folder *folder)
{
    if (!folder->is_staged)
        return FM_OK;
    if (holds(folder, true, "frames"))
        fm_os_make_folder(path_in(folder, false, "frames").text);
    folder->is_staged = false; /* from here on, what is staged is worth keeping */
    FM_TRY(visit_all(folder, move_into_place));
    remove_stage(folder);
    return FM_OK;
}

void fm_run_folder_close(fm_run_folder *folder)
{
    if (folder->is_staged)
        remove_stage(folder);
    fm_lock_release(&folder->lock);
}
