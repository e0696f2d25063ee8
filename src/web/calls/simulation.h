/* What the flow, the bodies and the plasma share. */
#ifndef FM_WEB_CALLS_SIMULATION_H
#define FM_WEB_CALLS_SIMULATION_H

#include "web/calls/calls.h"

typedef struct web_simulation {
    const struct web_kind *kind;
    fm_flow *flow; /* it has one of these three */
    fm_nbody *nbody;
    fm_pic *pic;
    fm_subject *subject;
    fm_screen *screen;
    const char *const *fields; /* that it can draw; NULL ends them */
    size_t count;              /* of the cells or the bodies */
    int dimensions;
    double dt;
    bool settled;
} web_simulation;

typedef struct web_kind {
    fm_status (*start)(web_call *call, web_simulation *s, fm_subject **subject);
    int64_t (*steps_done)(const web_simulation *s);
    fm_status (*step)(web_simulation *s, int64_t most);
    void (*release)(web_simulation *s);
} web_kind;

static inline web_simulation *web_self(const web_call *call)
{
    return web_object(web_get(call, "self"));
}

/* A built-in scene comes as its name, and any other as "json". */
fm_status web_scene(const web_call *call, const fm_json_place *options, const char *const *names,
                    const char **name, const char **json);

fm_status web_create(web_call *call, const web_kind *kind);
fm_status web_step(web_call *call);
fm_status web_draw_simulation(web_call *call);
fm_status web_destroy(web_call *call);

#endif
