#include "io/gimps/results_file.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

fm_timestamp fm_timestamp_of(int64_t unix_time)
{
    fm_timestamp out = { "" };
    const struct tm *when = gmtime(&(time_t){ (time_t)unix_time });
    if (when)
        strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M:%S", when);
    return out;
}

fm_status fm_add_lines(const char *path, fm_line_writer write, const void *about, fm_waiter waiter,
                       fm_error *error)
{
    fm_lock lock;
    fm_bytes earlier;
    fm_new_file file;
    FM_TRY(fm_lock_file(&lock, path, waiter, error));
    fm_status status = fm_read_whole(path, &earlier, error);
    if (status == FM_OK)
        status = fm_begin_appending(&file, path, earlier, error);
    if (status == FM_OK) {
        write(about, earlier.text, file.stream);
        status = fm_finish_writing(&file, path, error);
    }
    free(earlier.text);
    fm_lock_release(&lock);
    return status;
}

/* The kernel is left out of the comparison, since a restart may be on another device. */
static bool holds_result(const char *text, const json_t *result)
{
    static const char *const keys[] = { "exponent", "worktype", "B1",        "B2",
                                        "bitlo",    "bithi",    "timestamp", "aid" };
    bool found = false;
    for (; *text && !found; text += strcspn(text, "\n"), text += strspn(text, "\n")) {
        json_t *line = json_loadb(text, strcspn(text, "\n"), 0, NULL);
        found = line != NULL;
        for (size_t i = 0; i < FM_COUNT(keys); i++) {
            json_t *theirs = json_object_get(line, keys[i]),
                   *ours = json_object_get(result, keys[i]);
            found &= theirs == ours || json_equal(theirs, ours);
        }
        json_decref(line);
    }
    return found;
}

static void write_json_line(const void *line, const char *earlier, FILE *out)
{
    if (!holds_result(earlier, line)) {
        json_dumpf(line, out, JSON_COMPACT);
        fputc('\n', out);
    }
}

fm_status fm_add_result(json_t *line, fm_waiter waiter, fm_error *error)
{
    fm_status status = line ? fm_add_lines("results.json.txt", write_json_line, line, waiter, error)
                            : FM_OUT_OF_MEMORY(error);
    json_decref(line);
    return status;
}
