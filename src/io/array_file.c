#include "io/array_file.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "compat/process.h"
#include "io/npy.h"

typedef struct format {
    const char *extension;
    char delimiter; /* for writing; none in .npy */
} format;

static fm_status format_of(const char *path, format *found, fm_error *error)
{
    static const format formats[] = {
        { ".npy", 0 }, { ".csv", ',' }, { ".tsv", '\t' }, { ".txt", ' ' }
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < FM_COUNT(formats); i++) {
        *found = formats[i];
        if (strcasecmp(extension, found->extension) == 0)
            return FM_OK;
    }
    return FM_FAIL(error, FM_E_ARGUMENT,
                   "%s: an array's file name must end in .npy, .csv, .tsv or .txt", path);
}

fm_status fm_load_array(const char *path, fm_text_options options, fm_host_array *array,
                        fm_error *message)
{
    format kind;
    FM_TRY(format_of(path, &kind, message));
    FILE *file = fopen(path, "rb");
    if (!file)
        return FM_FAIL(message, FM_E_ARGUMENT, "%s: %s", path, strerror(errno));
    message->text[0] = '\0';
    fm_status status = kind.delimiter ? fm_text_read(file, options, array, message)
                                      : fm_npy_read(file, array, message);
    fclose(file);
    if (status != FM_OK)
        fm_host_array_free(array);
    if (message->text[0])
        fm_error_set(message, "%s: %s", path, message->text);
    return status;
}

/* A path that leads nowhere is the user's slip; anything else is the disk's failure. */
static fm_status cannot_write(const char *path, fm_error *error)
{
    bool slip = errno == ENOENT || errno == ENOTDIR || errno == EISDIR;
    return FM_FAIL(error, slip ? FM_E_ARGUMENT : FM_E_FILE, "%s: cannot write it: %s", path,
                   errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

fm_status fm_check_output(const char *path, fm_error *error)
{
    format kind;
    fm_new_file file;
    if (strcmp(path, "-") == 0)
        return FM_OK;
    FM_TRY(format_of(path, &kind, error));
    if (!fm_new_file_open(&file, path))
        return cannot_write(path, error);
    fm_new_file_abandon(&file);
    return FM_OK;
}

fm_status fm_save_array(const char *path, const fm_host_array *array, fm_error *error)
{
    format kind;
    fm_new_file file;
    if (strcmp(path, "-") == 0) {
        fm_text_write(stdout, array, ',');
        if (fm_process_should_stop())
            return FM_FAIL(error, FM_E_CANCELLED, "stopped");
        return fflush(stdout) == 0 && !ferror(stdout) ? FM_OK : cannot_write("stdout", error);
    }
    FM_TRY(format_of(path, &kind, error));
    if (!fm_new_file_open(&file, path))
        return cannot_write(path, error);
    if (kind.delimiter)
        fm_text_write(file.stream, array, kind.delimiter);
    else
        fm_npy_write(file.stream, array);
    if (fm_process_should_stop()) {
        fm_new_file_abandon(&file);
        return FM_FAIL(error, FM_E_CANCELLED, "stopped");
    }
    return fm_new_file_commit(&file) ? FM_OK : cannot_write(path, error);
}
