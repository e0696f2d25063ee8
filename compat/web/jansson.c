#include "compat/web/jansson.h"

#include <stdarg.h>

#include "compat/web/host.h"

/* clang-format off */
FM_FROM_HOST(json_type, json_typeof, (const json_t *value))
FM_FROM_HOST(double, json_number_value, (const json_t *value))
FM_FROM_HOST(const char *, json_string_value, (const json_t *value))
FM_FROM_HOST(size_t, json_array_size, (const json_t *array))
FM_FROM_HOST(json_t *, json_array_get, (const json_t *array, size_t index))
FM_FROM_HOST(json_t *, json_object_get, (const json_t *object, const char *key))
FM_FROM_HOST(void *, json_object_iter_next, (json_t *object, void *at))
FM_FROM_HOST(json_t *, json_new, (json_type type))
FM_FROM_HOST(json_t *, json_real, (double number))
FM_FROM_HOST(json_t *, json_string, (const char *text))
FM_FROM_HOST(void, json_array_append_new, (json_t *array, json_t *value))
FM_FROM_HOST(void, json_object_set_new, (json_t *object, const char *key, json_t *value))
FM_FROM_HOST(void, json_object_update_new, (json_t *object, json_t *other))
FM_FROM_HOST(json_t *, json_loadb, (const char *text, size_t length, size_t flags, json_error_t *error))
FM_FROM_HOST(void *, json_bytes_value, (const json_t *typed_array))
FM_FROM_HOST(size_t, json_bytes_length, (const json_t *typed_array))
FM_FROM_HOST(json_t *, json_bytes, (const void *data, size_t length))
/* clang-format on */

static json_t *next_value(char kind, va_list *arguments)
{
    switch (kind) {
    case 's':
        return json_string(va_arg(*arguments, const char *));
    case 'i':
        return json_integer((json_int_t)va_arg(*arguments, int));
    case 'I':
        return json_integer(va_arg(*arguments, json_int_t));
    case 'f':
        return json_real(va_arg(*arguments, double));
    case 'b':
        return json_boolean(va_arg(*arguments, int));
    case 'o':
        return va_arg(*arguments, json_t *);
    default:
        return json_object();
    }
}

json_t *json_pack(const char *format, ...)
{
    json_t *object = json_object();
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != 's')
            continue;
        const char *key = va_arg(arguments, const char *);
        json_object_set_new(object, key, next_value(*++format, &arguments));
    }
    va_end(arguments);
    return object;
}
