/* Small text files that other programs use too, each guarded by a FILE.lck. */
#ifndef FM_IO_SHARED_FILE_H
#define FM_IO_SHARED_FILE_H

#include "compat/lock.h"
#include "core/error.h"

enum {
    FM_LARGEST_SHARED_FILE = 64 << 20
};

/* Any bytes, followed by a zero. */
typedef struct fm_bytes {
    char *text;
    size_t length;
} fm_bytes;

/* Waits for as long as it takes, unless the user asks to stop. `on_wait` hears of a long wait. */
typedef struct fm_waiter {
    void (*on_wait)(void *user, const char *lock_path);
    void *user;
} fm_waiter;
fm_status fm_lock_file(fm_lock *lock, const char *path, fm_waiter waiter, fm_error *error);

/* A missing file is an empty one. The caller frees the text, also after a failure. */
fm_status fm_read_whole(const char *path, fm_bytes *contents, fm_error *error);

/* Replaces the file with the parts in turn, all at once or not at all. */
fm_status fm_write_whole(const char *path, const fm_bytes *parts, size_t count, fm_error *error);

/* The same in two steps. When appending, the file starts as `contents`, with its last line ended.
 */
fm_status fm_begin_writing(fm_new_file *file, const char *path, fm_error *error);
fm_status fm_begin_appending(fm_new_file *file, const char *path, fm_bytes contents,
                             fm_error *error);
fm_status fm_finish_writing(fm_new_file *file, const char *path, fm_error *error);

/* Drops the file that this thread has begun, if any. It writes one at a time. */
void fm_abandon_writing(void);

/* Words the failure in errno. */
fm_status fm_cannot_write(const char *path, fm_error *error);

#endif
