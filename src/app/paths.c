/* Keeping outputs off inputs, and off each other. */
#include <string.h>

#include "app/cli.h"

/* A shell may have redirected standard input from a file. */
static const char *place_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "/dev/stdin" : path;
}

static const char *find_same_place(const json_t *paths, const char *path)
{
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *other = json_string_value(json_array_get(paths, i));
        if (strcmp(path, other) == 0 || fm_os_is_same_place(place_of(path), place_of(other)))
            return other;
    }
    return NULL;
}

static fm_status would_replace(const char *output, const char *input)
{
    return FM_FAIL(
        FM_E_ARGUMENT,
        "the output %s would replace the input %s. Save it elsewhere, or work from a copy", output,
        input);
}

fm_status cli_will_read(cli *run, const char *path)
{
    const char *output = find_same_place(run->outputs, path);
    if (output)
        return would_replace(output, path);
    for (size_t i = 0; strcmp(path, "-") == 0 && i < json_array_size(run->inputs); i++)
        if (strcmp(json_string_value(json_array_get(run->inputs, i)), "-") == 0)
            return FM_FAIL(FM_E_ARGUMENT, "only one input can be -");
    json_array_append_new(run->inputs, json_string_nocheck(path));
    return FM_OK;
}

fm_status cli_check_not_read(const cli *run, const char *path)
{
    const char *input = find_same_place(run->inputs, path);
    return input ? would_replace(path, input) : FM_OK;
}

fm_status cli_check_unclaimed(const cli *run, const char *path)
{
    FM_TRY(cli_check_not_read(run, path));
    const char *output = find_same_place(run->outputs, path);
    if (output)
        return FM_FAIL(FM_E_ARGUMENT,
                       "%s and %s are one file, so both results would be saved to it", output,
                       path);
    return FM_OK;
}

fm_status cli_will_write(cli *run, const char *path)
{
    if (strcmp(path, "-") == 0)
        return FM_OK;
    FM_TRY(cli_check_unclaimed(run, path));
    json_array_append_new(run->outputs, json_string_nocheck(path));
    return FM_OK;
}
