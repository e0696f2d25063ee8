#include "app/files/array_file.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "app/files/npy.h"
#include "app/files/shared_file.h"
#include "app/files/stop.h"

typedef struct format {
    const char *extension;
    char delimiter; /* for writing; none in .npy */
} format;

static fm_status format_of(const char *path, format *found)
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
    return FM_FAIL(FM_E_ARGUMENT, "%s: an array's file name must end in .npy, .csv, .tsv or .txt",
                   path);
}

fm_status fm_load_array(const char *path, fm_text_options options, fm_host_array *array)
{
    format kind = { .delimiter = ',' };
    bool is_piped = strcmp(path, "-") == 0;
    if (!is_piped)
        FM_TRY(format_of(path, &kind));
    FILE *file = is_piped ? stdin : fopen(path, "rb");
    if (!file)
        return FM_FAIL(FM_E_ARGUMENT, "%s: %s", path, strerror(errno));
    fm_status status = kind.delimiter ? fm_text_read(file, options, array)
                                      : fm_npy_read(file, options.working, array);
    if (!is_piped)
        fclose(file);
    if (status != FM_OK)
        fm_host_array_free(array);
    return fm_about(is_piped ? "standard input" : path, status);
}

bool fm_is_text_file(const char *path)
{
    format kind;
    return strcmp(path, "-") == 0 || (format_of(path, &kind) == FM_OK && kind.delimiter);
}

fm_status fm_check_output(const char *path, int ndim)
{
    format kind;
    if (ndim > 2 && fm_is_text_file(path))
        return FM_FAIL(FM_E_ARGUMENT, "%s: an array with 3 axes cannot be saved as text; use .npy",
                       path);
    if (strcmp(path, "-") == 0)
        return FM_OK;
    FM_TRY(format_of(path, &kind));
    return fm_check_writable(path);
}

/* A path that leads nowhere is the user's slip; anything else is the disk's failure. */
fm_status fm_check_writable(const char *path)
{
    fm_new_file file;
    if (fm_new_file_open(&file, path)) {
        fm_new_file_abandon(&file);
        return FM_OK;
    }
    if (errno != ENOENT && errno != ENOTDIR && errno != EISDIR)
        return fm_cannot_write(path);
    return FM_FAIL(FM_E_ARGUMENT, "%s: cannot write it: %s", path,
                   errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

fm_status fm_save_array(const char *path, const fm_host_array *array)
{
    format kind;
    fm_new_file file;
    if (strcmp(path, "-") == 0) {
        fm_text_write(stdout, array, ',');
        FM_TRY(fm_check_stop());
        return fflush(stdout) == 0 && !ferror(stdout) ? FM_OK : fm_cannot_write("stdout");
    }
    FM_TRY(format_of(path, &kind));
    FM_TRY(fm_begin_writing(&file, path));
    if (kind.delimiter)
        fm_text_write(file.stream, array, kind.delimiter);
    else
        fm_npy_write(file.stream, array);
    if (fm_check_stop() != FM_OK) {
        fm_abandon_writing();
        return FM_E_CANCELLED;
    }
    return fm_finish_writing(&file, path);
}
