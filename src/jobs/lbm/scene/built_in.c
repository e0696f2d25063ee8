#include <string.h>

#include "jobs/lbm/scene/scene.h"

#define JSON(...) #__VA_ARGS__

/* clang-format off */
#define CHANNEL_SIDES JSON( \
    "sides": { "left": { "type": "inlet", "velocity": [0.05, 0], "profile": "parabolic" }, \
               "right": "outlet" })
#define MOVING_WALL JSON({ "type": "wall", "velocity": [0.08, 0] })
#define TUNNEL_SIDES JSON("sides": { "left": { "type": "inlet", "velocity": [0.08, 0] }, "right": "outlet",) \
    JSON("bottom":) MOVING_WALL JSON(, "top":) MOVING_WALL

static const char sphere[] =
    JSON({ "version": 1, "size": [192, 96, 96], "reynolds": 100,)
    TUNNEL_SIDES JSON(, "back":) MOVING_WALL JSON(, "front":) MOVING_WALL JSON(},
    "obstacles": [{ "shape": "sphere", "centre": [60, 48], "diameter": 16 }] });

static const struct {
    const char *name, *in_2d, *in_3d;
} built_in[] = {
    { "cavity",
      JSON({ "version": 1, "size": [128, 128], "length": 128, "reynolds": 100,
             "sides": { "top": { "type": "wall", "velocity": [0.1, 0] } } }) },
    { "channel",
      JSON({ "version": 1, "size": [128, 32], "reynolds": 20,) CHANNEL_SIDES JSON(}) },
    { "cylinder",
      JSON({ "version": 1, "size": [440, 82], "reynolds": 20,) CHANNEL_SIDES JSON(,
             "obstacles": [{ "shape": "circle", "centre": [40, 40], "diameter": 20 }] }),
      JSON({ "version": 1, "size": [500, 82, 82], "reynolds": 20,) CHANNEL_SIDES JSON(,
             "obstacles": [{ "shape": "circle", "centre": [100, 40], "diameter": 20 }] }) },
    { "tunnel",
      JSON({ "version": 1, "size": [600, 240], "reynolds": 100,) TUNNEL_SIDES JSON(},
             "obstacles": [{ "shape": "circle", "centre": [150, 117], "diameter": 24 }] }),
      sphere },
    { "sphere", sphere },
    { "porous",
      JSON({ "version": 1, "size": [128, 128], "viscosity": 0.25, "force": [1e-6, 0],
             "sides": { "left": "periodic", "right": "periodic", "bottom": "periodic", "top": "periodic" },
             "obstacles": [{ "shape": "circle", "centre": [64, 64], "diameter": 80 }] }),
      JSON({ "version": 1, "size": [64, 64, 64], "viscosity": 0.25, "force": [1e-6, 0, 0],
             "sides": { "left": "periodic", "right": "periodic", "bottom": "periodic", "top": "periodic",
                        "back": "periodic", "front": "periodic" },
             "obstacles": [{ "shape": "sphere", "centre": [32, 32], "diameter": 48 }] }) },
};
/* clang-format on */

fm_status fm_scene_parse(const char *name, bool wants_3d, json_t **root)
{
    for (size_t i = 0; i < FM_COUNT(built_in); i++) {
        const char *text = wants_3d && built_in[i].in_3d ? built_in[i].in_3d : built_in[i].in_2d;
        if (strcmp(name, built_in[i].name) == 0)
            return fm_json_parse(text, strlen(text), root);
    }
    fm_status status = fm_json_load(name, root);
    if (status != FM_OK && !strstr(name, ".json"))
        fm_error_append(". A scene is cavity, channel, cylinder, sphere, tunnel, porous or a .json "
                        "file, and a picture or a body goes after --obstacle");
    return status;
}
