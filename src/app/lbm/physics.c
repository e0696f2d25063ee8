/* Checkpoints hold these words and are compared by them, so a change here is a new format. */
#include <inttypes.h>
#include <math.h>
#include <zlib.h>

#include "app/lbm/run.h"

static json_t *describe_obstacle(const fm_scene *scene)
{
    if (!scene->outline.levels)
        return json_string("none");
    size_t solid = 0, cells = (size_t)scene->desc.width * (size_t)scene->desc.height;
    double area = 0;
    uLong pattern = 0;
    for (size_t i = 0; i < cells; i++) {
        Bytef is_solid = scene->outline.levels[i] < 0;
        solid += is_solid;
        pattern = crc32(pattern, &is_solid, 1);
        area += fmin(1, fmax(0, 0.5 - (double)scene->outline.levels[i]));
    }
    return json_sprintf("%d cells of area %.2f and pattern %08lx", (int)solid, area, pattern);
}

static json_t *describe_side(const fm_lbm_side *side)
{
    return json_sprintf("%s%s at velocity (%.7g, %.7g) and pressure %.7g",
                        side->parabolic ? "parabolic " : "", fm_side_type_names[side->type],
                        side->velocity[0], side->velocity[1], side->pressure);
}

json_t *lbm_physics(const fm_scene *scene)
{
    const fm_lbm_desc *desc = &scene->desc;
    const struct {
        const char *name;
        json_t *words;
    } items[] = {
        { "size", json_sprintf("%dx%d", desc->width, desc->height) },
        { "obstacle", describe_obstacle(scene) },
        { "Reynolds number", json_sprintf("%.7g", scene->reynolds) },
        { "lattice speed", json_sprintf("%.7g", scene->speed) },
        { "lattice viscosity", json_sprintf("%.7g", desc->viscosity) },
        { "collision", json_string(fm_collision_names[desc->collision]) },
        { "Smagorinsky constant", json_sprintf("%.7g", desc->smagorinsky) },
        { "storage", json_string(desc->half_storage ? "half" : "single") },
        { "force", json_sprintf("(%.7g, %.7g)", desc->force[0], desc->force[1]) },
        { "left side", describe_side(&desc->sides[FM_LBM_LEFT]) },
        { "right side", describe_side(&desc->sides[FM_LBM_RIGHT]) },
        { "bottom side", describe_side(&desc->sides[FM_LBM_BOTTOM]) },
        { "top side", describe_side(&desc->sides[FM_LBM_TOP]) },
        { "ramp", json_sprintf("%" PRId64 " steps", desc->ramp_steps) },
        { "scale",
          json_sprintf("dx %.7g, dt %.7g, density %.7g", scene->dx, scene->dt, scene->density) },
    };
    json_t *physics = json_object();
    for (size_t i = 0; i < FM_COUNT(items); i++)
        json_object_set_new(physics, items[i].name, items[i].words);
    return physics;
}
