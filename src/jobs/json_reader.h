/* Reading settings from JSON, with messages that name the key. */
#ifndef FM_JOBS_JSON_READER_H
#define FM_JOBS_JSON_READER_H

#include <jansson.h>
#include <stdbool.h>

#include "base/error.h"

/* An object, with how to speak of its keys: "sides.left." */
typedef struct fm_json_place {
    json_t *object;
    char prefix[64];
} fm_json_place;

/* The caller releases *root. */
fm_status fm_json_parse(const char *text, size_t length, json_t **root);
fm_status fm_json_load(const char *path, json_t **root);

/* `keys` is NULL-ended. "comment" is always allowed. */
fm_status fm_json_check_keys(const fm_json_place *place, const char *const *keys);

/* The same for a whole file, after its "version", since a later one may have other keys. */
fm_status fm_json_check_root(const fm_json_place *root, int latest, const char *const *keys);

fm_status fm_json_require(const fm_json_place *place, const char *key);
bool fm_json_has(const fm_json_place *place, const char *key);

/* Each leaves its result alone if the key is absent. */
fm_status fm_json_number(const fm_json_place *place, const char *key, double least, double most,
                         double *number);
fm_status fm_json_whole(const fm_json_place *place, const char *key, int64_t least,
                        int64_t *number);
fm_status fm_json_pair(const fm_json_place *place, const char *key, double pair[2]);
/* Two numbers leave the third alone. */
fm_status fm_json_vector(const fm_json_place *place, const char *key, double vector[3]);
fm_status fm_json_choice(const fm_json_place *place, const char *key, const char *const *choices,
                         int *index);

/* False unless it is [x, y], with numbers of a sane size. */
bool fm_json_read_pair(const json_t *value, double pair[2]);

#endif
