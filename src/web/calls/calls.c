/* The one entry point, and what the commands share. */
#include "web/calls/calls.h"

#include <emscripten.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static fm_status run(const char *name, web_call *call)
{
    for (size_t i = 0; web_commands[i]; i++)
        for (const web_command *command = web_commands[i]; command->name; command++)
            if (strcmp(name, command->name) == 0)
                return command->run(call);
    return FM_FAIL(FM_E_ARGUMENT, "there is no call '%s'", name);
}

/* After a failure, the answer is { error: { status, message } }. */
json_t *fm_web_call(const json_t *name, json_t *arguments);
EMSCRIPTEN_KEEPALIVE json_t *fm_web_call(const json_t *name, json_t *arguments)
{
    web_call call = { { arguments }, json_object() };
    web_limit_time(HUGE_VAL);
    fm_status status = run(json_string_value(name), &call);
    if (status != FM_OK)
        call.out = json_pack(
            "{so}", "error",
            json_pack("{ss ss}", "status", fm_status_name(status), "message", fm_error()->text));
    while (call.tensor_count > 0)
        fm_tensor_destroy(&call.tensors[--call.tensor_count]);
    for (size_t i = 0; i < FM_COUNT(call.arrays); i++)
        fm_array_destroy(&call.arrays[i]);
    free(call.buffer);
    return call.out;
}

fm_status web_options(const web_call *call, const char *const *keys, fm_json_place *options)
{
    *options = (fm_json_place){ web_get(call, "options") };
    return fm_about("the options", fm_json_check_keys(options, keys));
}

void *web_object(const json_t *handle)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)(uintptr_t)json_number_value(json_object_get(handle, "handle"));
}

json_t *web_handle(const void *object)
{
    return json_pack("{sf}", "handle", (double)(uintptr_t)object);
}

fm_status web_bytes(const json_t *typed_array, fm_span *bytes)
{
    *bytes = fm_span_of(json_bytes_value(typed_array), json_bytes_length(typed_array));
    return bytes->data ? FM_OK : FM_OUT_OF_MEMORY();
}

fm_status web_room(web_call *call, size_t bytes, fm_span *room)
{
    free(call->buffer);
    call->buffer = bytes < SIZE_MAX ? malloc(bytes + 1) : NULL;
    *room = fm_span_of(call->buffer, bytes);
    return call->buffer ? FM_OK : FM_OUT_OF_MEMORY();
}

fm_status web_shape(const json_t *list, int *ndim, size_t shape[FM_MAX_AXES])
{
    size_t count = json_array_size(list);
    bool is_sound = json_is_array(list) && count <= FM_MAX_AXES;
    fm_message words = { "" };
    for (size_t axis = 0; axis < FM_MIN(count, FM_MAX_AXES + 1); axis++) {
        const json_t *item = json_array_get(list, axis);
        double length = json_is_number(item) ? json_number_value(item) : nan("");
        fm_message_add(&words, "%s%.15g", axis ? ", " : "", length);
        is_sound &= length >= 0 && length <= INT32_MAX && length == floor(length);
        if (is_sound)
            shape[axis] = (size_t)length;
    }
    *ndim = (int)count;
    if (!json_is_array(list))
        return FM_FAIL(FM_E_ARGUMENT, "a shape is a list of lengths, such as [300, 200]");
    return is_sound ? FM_OK
                    : FM_FAIL(FM_E_ARGUMENT,
                              "(%s) is no shape: one has up to %d lengths, which are whole numbers "
                              "from 0 to %d",
                              words.text, FM_MAX_AXES, INT32_MAX);
}

json_t *web_shape_list(int ndim, const size_t *shape)
{
    json_t *list = json_array();
    for (int axis = 0; axis < ndim; axis++)
        json_array_append_new(list, json_integer(shape[axis]));
    return list;
}
