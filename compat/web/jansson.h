/* The calls of jansson that the library makes, on JavaScript's own values. So scenes, benchmarks
 * and the self-test are the same code in a browser. A json_t is a number in a table of host.ts, and
 * it and its strings last until the worker answers. */
#ifndef FM_COMPAT_WEB_JANSSON_H
#define FM_COMPAT_WEB_JANSSON_H

#include <stdbool.h>
#include <stddef.h>

typedef struct json_t json_t;
typedef long long json_int_t;

/* As in host.ts. */
typedef enum json_type {
    JSON_NULL,
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_REAL,
    JSON_TRUE,
    JSON_FALSE
} json_type;

json_type json_typeof(const json_t *value);
#define json_is_object(value) (json_typeof(value) == JSON_OBJECT)
#define json_is_array(value) (json_typeof(value) == JSON_ARRAY)
#define json_is_number(value) (json_typeof(value) == JSON_REAL)
#define json_is_true(value) (json_typeof(value) == JSON_TRUE)

double json_number_value(const json_t *value);
const char *json_string_value(const json_t *value);
size_t json_array_size(const json_t *array);
json_t *json_array_get(const json_t *array, size_t index);
json_t *json_object_get(const json_t *object, const char *key);
void *json_object_iter_next(json_t *object, void *at);
#define json_object_iter(object) json_object_iter_next(object, NULL)
#define json_object_iter_key(at) json_string_value(at)

json_t *json_new(json_type type);
#define json_null() json_new(JSON_NULL)
#define json_object() json_new(JSON_OBJECT)
#define json_array() json_new(JSON_ARRAY)
#define json_boolean(truth) json_new((truth) ? JSON_TRUE : JSON_FALSE)
json_t *json_real(double number);
#define json_integer(number) json_real((double)(number))
json_t *json_string(const char *text);
void json_array_append_new(json_t *array, json_t *value);
void json_object_set_new(json_t *object, const char *key, json_t *value);
void json_object_update_new(json_t *object, json_t *other);
#define json_decref(value) (void)(value)

/* One object, whose values are s, i, I, f, b, o or {}. */
json_t *json_pack(const char *format, ...);

/* The text is the library's own or JSON.stringify's, so it parses. */
typedef struct json_error_t {
    int line, column;
    char text[1];
} json_error_t;
enum {
    JSON_REJECT_DUPLICATES = 1,
    JSON_DECODE_INT_AS_REAL = 2,
    json_error_invalid_utf8
};
json_t *json_loadb(const char *text, size_t length, size_t flags, json_error_t *error);
#define json_error_code(error) 0

/* Beyond jansson: a typed array's bytes, copied in and out. NULL if there is no memory for them. */
void *json_bytes_value(const json_t *typed_array);
size_t json_bytes_length(const json_t *typed_array);
json_t *json_bytes(const void *data, size_t length);

#endif
