#include "io/shared_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/process.h"

fm_status fm_lock_file(fm_lock *lock, const char *path, fm_waiter waiter, fm_error *error)
{
    enum {
        TRIES_BEFORE_TELLING = 12
    };
    char lock_path[FM_PATH_MAX];
    snprintf(lock_path, sizeof lock_path, "%s.lck", path);
    for (int tries = 0;; tries++) {
        fm_lock_result result = fm_lock_try(lock, lock_path);
        if (result == FM_LOCKED)
            return FM_OK;
        if (result == FM_LOCK_FAILED)
            return FM_FAIL(error, FM_E_FILE, "%s: cannot create it: %s", lock_path,
                           strerror(errno));
        if (fm_process_should_stop())
            return FM_FAIL(error, FM_E_CANCELLED, "stopped while waiting for %s", lock_path);
        if (tries == TRIES_BEFORE_TELLING)
            waiter.on_wait(waiter.user, lock_path);
        fm_sleep(fmin(0.5, ldexp(0.001, tries)));
    }
}

fm_status fm_read_whole(const char *path, fm_bytes *contents, fm_error *error)
{
    *contents = (fm_bytes){ 0 };
    FILE *file = fopen(path, "rb");
    if (!file && errno != ENOENT)
        return FM_FAIL(error, FM_E_FILE, "%s: %s", path, strerror(errno));
    int64_t size = file ? fm_bytes_left(file) : 0;
    bool acceptable = size >= 0 && size <= FM_LARGEST_SHARED_FILE;
    if (acceptable)
        *contents = (fm_bytes){ calloc((size_t)size + 1, 1), (size_t)size };
    bool whole = contents->text &&
                 (!file || fread(contents->text, 1, contents->length, file) == contents->length);
    if (file)
        fclose(file);
    if (!acceptable)
        return FM_FAIL(error, FM_E_ARGUMENT, "%s: it must be a file of at most %d MiB", path,
                       FM_LARGEST_SHARED_FILE >> 20);
    return whole ? FM_OK : FM_FAIL(error, FM_E_FILE, "%s: cannot read it", path);
}

fm_status fm_cannot_write(const char *path, fm_error *error)
{
    return FM_FAIL(error, FM_E_FILE, "%s: cannot write it: %s", path, strerror(errno));
}

static _Thread_local fm_new_file *unfinished;

fm_status fm_begin_writing(fm_new_file *file, const char *path, fm_error *error)
{
    unfinished = fm_new_file_open(file, path) ? file : NULL;
    return unfinished ? FM_OK : fm_cannot_write(path, error);
}

void fm_abandon_writing(void)
{
    if (unfinished)
        fm_new_file_abandon(unfinished);
    unfinished = NULL;
}

fm_status fm_begin_appending(fm_new_file *file, const char *path, fm_bytes contents,
                             fm_error *error)
{
    FM_TRY(fm_begin_writing(file, path, error));
    fwrite(contents.text, 1, contents.length, file->stream);
    if (contents.length > 0 && contents.text[contents.length - 1] != '\n')
        fputc('\n', file->stream);
    return FM_OK;
}

fm_status fm_finish_writing(fm_new_file *file, const char *path, fm_error *error)
{
    unfinished = NULL;
    return fm_new_file_commit(file) ? FM_OK : fm_cannot_write(path, error);
}

fm_status fm_write_whole(const char *path, const fm_bytes *parts, size_t count, fm_error *error)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path, error));
    for (size_t i = 0; i < count; i++)
        fwrite(parts[i].text, 1, parts[i].length, file.stream);
    return fm_finish_writing(&file, path, error);
}
