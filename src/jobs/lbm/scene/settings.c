/* A scene's keys, but for its obstacles. */
#include <stdio.h>

#include "jobs/lbm/scene/scene.h"

const char *const fm_collision_names[] = { "regularised", "bgk", "trt", NULL };
const char *const fm_wall_names[] = { "interpolated", "staircase", NULL };
const char *const fm_side_type_names[] = { "wall", "inlet", "outlet", "periodic", "slip", NULL };

static fm_status read_side(const fm_json_place *sides, int index, fm_lbm_3d_side *side)
{
    static const char *const keys[] = { "type", "velocity", "profile", "pressure", NULL };
    static const char *const profiles[] = { "uniform", "parabolic", NULL };
    fm_json_place place = { json_object_get(sides->object, fm_side_names[index]), "" };
    snprintf(place.prefix, sizeof place.prefix, "sides.%s.", fm_side_names[index]);
    int type = FM_LBM_WALL;
    if (json_is_object(place.object)) {
        FM_TRY(fm_json_check_keys(&place, keys));
        FM_TRY(fm_json_require(&place, "type"));
        FM_TRY(fm_json_choice(&place, "type", fm_side_type_names, &type));
        FM_TRY(fm_json_vector(&place, "velocity", side->velocity));
        FM_TRY(fm_json_choice(&place, "profile", profiles, &side->parabolic));
        FM_TRY(fm_json_number(&place, "pressure", -1e15, 1e15, &side->pressure));
    } else {
        FM_TRY(fm_json_choice(sides, fm_side_names[index], fm_side_type_names, &type));
    }
    side->type = (fm_lbm_side_type)type;
    return type == FM_LBM_INLET ? fm_json_require(&place, "velocity") : FM_OK;
}

static fm_status read_units(const fm_json_place *root, fm_given *g, fm_scene *scene)
{
    static const char *const units[] = { "lattice", "si", NULL };
    static const char *const only_in_si[] = { "density", "lattice_speed", "cells_per_length" };
    int si = false;
    FM_TRY(fm_json_choice(root, "units", units, &si));
    scene->si = si;
    for (size_t i = 0; i < FM_COUNT(only_in_si); i++)
        if (!si && fm_json_has(root, only_in_si[i]))
            return FM_FAIL(FM_E_ARGUMENT, "\"%s\" needs \"units\": \"si\"", only_in_si[i]);
    FM_TRY(fm_json_number(root, "density", 1e-12, 1e12, &scene->density));
    FM_TRY(fm_json_number(root, "lattice_speed", 1e-6, 1e3, &g->lattice_speed));
    FM_TRY(fm_json_number(root, "cells_per_length", 1, 1e5, &g->cells_per_length));
    return si ? fm_json_require(root, "length") : FM_OK;
}

static fm_status read_size(const fm_json_place *root, bool si, double size[3])
{
    FM_TRY(fm_json_require(root, "size"));
    FM_TRY(fm_json_vector(root, "size", size));
    for (size_t axis = 0; axis < json_array_size(json_object_get(root->object, "size")); axis++)
        if (size[axis] < 1e-12 || (!si && fmod(size[axis], 1) != 0))
            return FM_FAIL(FM_E_ARGUMENT,
                           "\"size\" must be positive, and whole cells unless \"units\" is \"si\"");
    return FM_OK;
}

static fm_status read_flow(const fm_json_place *root, fm_given *g, fm_domain *domain)
{
    fm_json_place sides = { json_object_get(root->object, "sides"), "sides." };
    if (sides.object)
        FM_TRY(fm_json_check_keys(&sides, fm_side_names));
    for (int i = 0; i < FM_LBM_SIDES; i++) {
        FM_TRY(read_side(&sides, i, &domain->sides[i]));
        g->speed = fmax(g->speed, fm_length_of(domain->sides[i].velocity));
    }
    FM_TRY(fm_json_vector(root, "force", domain->force));
    FM_TRY(fm_json_number(root, "speed", 1e-12, 1e12, &g->speed));
    FM_TRY(fm_json_number(root, "length", 1e-12, 1e12, &g->length));
    FM_TRY(fm_json_number(root, "area", 1e-24, 1e24, &g->area));
    FM_TRY(fm_json_number(root, "viscosity", 1e-12, 1e12, &g->viscosity));
    FM_TRY(fm_json_number(root, "reynolds", 1e-6, 1e9, &g->reynolds));
    if ((g->viscosity > 0) == (g->reynolds > 0))
        return FM_FAIL(FM_E_ARGUMENT, "give one of \"viscosity\" and \"reynolds\"");
    return FM_OK;
}

fm_status fm_scene_read_settings(const fm_json_place *root, fm_given *g, fm_scene *scene)
{
    /* clang-format off */
    static const char *const keys[] = {
        "version", "units", "size", "sides", "obstacles", "force", "speed", "length", "area",
        "viscosity", "reynolds", "density", "steps", "lattice_speed", "cells_per_length",
        "collision", "smagorinsky", "walls", "ramp_steps", NULL
    };
    /* clang-format on */
    fm_domain *domain = &scene->domain;
    int collision = FM_LBM_REGULARISED, staircase = false;
    *g = (fm_given){ .cells_per_length = 20, .has_collision = fm_json_has(root, "collision") };
    domain->ramp_steps = -1;
    FM_TRY(fm_json_check_root(root, 1, keys));
    FM_TRY(read_units(root, g, scene));
    FM_TRY(read_size(root, scene->si, g->size));
    FM_TRY(read_flow(root, g, domain));
    FM_TRY(fm_json_choice(root, "collision", fm_collision_names, &collision));
    FM_TRY(fm_json_choice(root, "walls", fm_wall_names, &staircase));
    domain->collision = (fm_lbm_collision)collision;
    scene->staircase = staircase;
    FM_TRY(fm_json_number(root, "smagorinsky", 0, 1, &domain->smagorinsky));
    if (fm_json_has(root, "ramp_steps"))
        FM_TRY(fm_json_whole(root, "ramp_steps", 0, &domain->ramp_steps));
    return fm_json_whole(root, "steps", 0, &scene->steps);
}
