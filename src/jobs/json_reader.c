#include "jobs/json_reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

fm_status fm_json_parse(const char *text, size_t length, json_t **root)
{
    size_t skipped = (size_t)(fm_skip_byte_order_mark(text) - text);
    json_error_t problem;
    *root = json_loadb(text + skipped, length - skipped,
                       JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!*root)
        return FM_FAIL(
            FM_E_ARGUMENT, "line %d, column %d: %s%s", problem.line, problem.column, problem.text,
            json_error_code(&problem) == json_error_invalid_utf8 || memchr(text, 0, length)
                ? "; save it as UTF-8 text"
                : "");
    return FM_OK;
}

fm_status fm_json_load(const char *path, json_t **root)
{
    fm_bytes file = { 0 };
    *root = NULL;
    fm_status status = fm_bytes_load(&file, path, 4);
    if (status == FM_OK)
        status = fm_json_parse(file.text, file.length, root);
    free(file.text);
    return status;
}

static int index_of(const char *word, const char *const *words)
{
    for (int i = 0; word && words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static fm_status end_with_list(const char *const *words)
{
    for (int i = 0; words[i]; i++)
        fm_error_append("%s \"%s\"", i ? "," : "", words[i]);
    return FM_E_ARGUMENT;
}

fm_status fm_json_check_keys(const fm_json_place *place, const char *const *keys)
{
    if (!json_is_object(place->object) && !*place->prefix)
        return FM_FAIL(FM_E_ARGUMENT, "it must hold one object, in { }");
    if (!json_is_object(place->object))
        return FM_FAIL(FM_E_ARGUMENT, "\"%.*s\" must be an object, in { }",
                       (int)strlen(place->prefix) - 1, place->prefix);
    for (void *at = json_object_iter(place->object); at;
         at = json_object_iter_next(place->object, at)) {
        const char *key = json_object_iter_key(at);
        if (index_of(key, keys) >= 0 || strcmp(key, "comment") == 0)
            continue;
        fm_error_set("\"%s%.80s\" is not a key here; they are", place->prefix, key);
        return end_with_list(keys);
    }
    return FM_OK;
}

fm_status fm_json_check_root(const fm_json_place *root, int latest, const char *const *keys)
{
    int64_t version = 1;
    FM_TRY(fm_json_whole(root, "version", 1, &version));
    if (version > latest)
        return FM_FAIL(FM_E_ARGUMENT, "its \"version\" is past %d, so it needs a later fragmill",
                       latest);
    FM_TRY(fm_json_check_keys(root, keys));
    return fm_json_require(root, "version");
}

bool fm_json_has(const fm_json_place *place, const char *key)
{
    return json_object_get(place->object, key) != NULL;
}

fm_status fm_json_require(const fm_json_place *place, const char *key)
{
    return fm_json_has(place, key)
               ? FM_OK
               : FM_FAIL(FM_E_ARGUMENT, "\"%s%s\" is missing", place->prefix, key);
}

fm_status fm_json_number(const fm_json_place *place, const char *key, double least, double most,
                         double *number)
{
    const json_t *value = json_object_get(place->object, key);
    if (!value)
        return FM_OK;
    *number = json_number_value(value);
    if (!json_is_number(value) || *number < least || *number > most)
        return FM_FAIL(FM_E_ARGUMENT, "\"%s%s\" must be a number from %g to %g", place->prefix, key,
                       least, most);
    return FM_OK;
}

fm_status fm_json_whole(const fm_json_place *place, const char *key, int64_t least, int64_t *number)
{
    double real = (double)*number;
    if (fm_json_number(place, key, (double)least, 1e15, &real) != FM_OK || real != floor(real))
        return FM_FAIL(FM_E_ARGUMENT, "\"%s%s\" must be a whole number from %" PRId64 " to 1e15",
                       place->prefix, key, least);
    *number = (int64_t)real;
    return FM_OK;
}

static bool read_numbers(const json_t *value, size_t count, double *numbers)
{
    bool good = json_array_size(value) == count;
    for (size_t i = 0; good && i < count; i++) {
        numbers[i] = json_number_value(json_array_get(value, i));
        good = json_is_number(json_array_get(value, i)) && fabs(numbers[i]) <= 1e12;
    }
    return good;
}

bool fm_json_read_pair(const json_t *value, double pair[2])
{
    return read_numbers(value, 2, pair);
}

fm_status fm_json_pair(const fm_json_place *place, const char *key, double pair[2])
{
    const json_t *value = json_object_get(place->object, key);
    return !value || fm_json_read_pair(value, pair)
               ? FM_OK
               : FM_FAIL(FM_E_ARGUMENT, "\"%s%s\" must be two numbers, as [x, y]", place->prefix,
                         key);
}

fm_status fm_json_vector(const fm_json_place *place, const char *key, double vector[3])
{
    const json_t *value = json_object_get(place->object, key);
    return !value || read_numbers(value, 2, vector) || read_numbers(value, 3, vector)
               ? FM_OK
               : FM_FAIL(FM_E_ARGUMENT,
                         "\"%s%s\" must be two numbers or three, as [x, y] or [x, y, z]",
                         place->prefix, key);
}

fm_status fm_json_choice(const fm_json_place *place, const char *key, const char *const *choices,
                         int *index)
{
    const json_t *value = json_object_get(place->object, key);
    if (!value)
        return FM_OK;
    *index = index_of(json_string_value(value), choices);
    if (*index >= 0)
        return FM_OK;
    fm_error_set("\"%s%s\" must be one of", place->prefix, key);
    return end_with_list(choices);
}
