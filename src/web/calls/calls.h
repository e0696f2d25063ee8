/* The library as the npm package's worker calls it. Each call reads one JavaScript object and fills
 * in another. A worker has one device, and its objects travel as { handle: address }. */
#ifndef FM_WEB_CALLS_CALLS_H
#define FM_WEB_CALLS_CALLS_H

#include <fragmill/fragmill.h>

#include "jobs/json_reader.h"
#include "live/unstable.h"

typedef struct web_call {
    fm_json_place in;
    json_t *out;

    /* These are freed when the call ends. */
    fm_tensor *tensors[4 * FM_MAX_ARRAYS];
    fm_array *arrays[FM_MAX_ARRAYS];
    void *buffer;
    int tensor_count;
} web_call;

typedef struct web_command {
    const char *name; /* NULL ends a list */
    fm_status (*run)(web_call *call);
} web_command;

extern const web_command web_device_commands[], web_tensor_commands[], web_kernel_commands[],
    web_particle_commands[];

/* From index.c, flow.c or checkup.c, whichever is linked. NULL ends it. */
extern const web_command *const web_commands[];

/* device.c */
extern fm_device *web_device;
/* Sends the page { note }, { warning }, { print } or { task, done, total } in the midst of a call.
 */
void fm_host_tell(json_t *news);
/* From now until the call ends, work that is not done in so many seconds is cancelled. */
void web_limit_time(double seconds);

/* calls.c */
static inline json_t *web_get(const web_call *call, const char *key)
{
    return json_object_get(call->in.object, key);
}
/* The call's "options", which may have only the NULL-ended `keys`. */
fm_status web_options(const web_call *call, const char *const *keys, fm_json_place *options);
void *web_object(const json_t *handle);
json_t *web_handle(const void *object);
fm_status web_bytes(const json_t *typed_array, fm_span *bytes);
/* Room for a result, in the call's buffer. */
fm_status web_room(web_call *call, size_t bytes, fm_span *room);
fm_status web_shape(const json_t *list, int *ndim, size_t shape[FM_MAX_AXES]);
json_t *web_shape_list(int ndim, const size_t *shape);

/* tensor.c */
extern const char *const web_type_names[];
/* The call's own copy of a tensor, or of a number or { data, shape, dtype } from the host. */
fm_status web_operand(web_call *call, const json_t *value, fm_tensor **tensor);
/* It now belongs to JavaScript. */
json_t *web_give_tensor(const fm_tensor *tensor);

/* picture.c: adds a field's pixels and its scale to the answer. */
fm_status web_draw(web_call *call, fm_screen *screen, int field);
fm_status web_draw_tensor(web_call *call);

#endif
