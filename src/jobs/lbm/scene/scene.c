#include "jobs/lbm/scene/scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fm_collision_names[] = { "regularised", "bgk", "trt", NULL };
const char *const fm_wall_names[] = { "interpolated", "staircase", NULL };
const char *const fm_side_type_names[] = { "wall", "inlet", "outlet", "periodic", NULL };

#define JSON(...) #__VA_ARGS__

/* clang-format off */
static const struct {
    const char *name, *text;
} built_in[] = {
    { "cavity", JSON({
        "version": 1, "size": [128, 128], "length": 128, "reynolds": 100,
        "sides": { "top": { "type": "wall", "velocity": [0.1, 0] } } }) },
    { "channel", JSON({
        "version": 1, "size": [128, 32], "reynolds": 20,
        "sides": { "left": { "type": "inlet", "velocity": [0.05, 0], "profile": "parabolic" },
                   "right": "outlet" } }) },
    { "cylinder", JSON({
        "version": 1, "size": [440, 82], "reynolds": 20,
        "sides": { "left": { "type": "inlet", "velocity": [0.05, 0], "profile": "parabolic" },
                   "right": "outlet" },
        "obstacles": [{ "shape": "circle", "centre": [40, 40], "diameter": 20 }] }) },
    { "tunnel", JSON({
        "version": 1, "size": [600, 240], "reynolds": 100,
        "sides": { "left": { "type": "inlet", "velocity": [0.08, 0] }, "right": "outlet",
                   "bottom": { "type": "wall", "velocity": [0.08, 0] },
                   "top": { "type": "wall", "velocity": [0.08, 0] } },
        "obstacles": [{ "shape": "circle", "centre": [150, 117], "diameter": 24 }] }) },
};
/* clang-format on */

/* The scene in its own units. */
typedef struct given {
    double size[2], speed, length, viscosity, reynolds, lattice_speed, cells_per_length;
    int staircase;
} given;

static fm_status read_side(const fm_json_place *sides, int index, fm_lbm_side *side)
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
        FM_TRY(fm_json_pair(&place, "velocity", side->velocity));
        FM_TRY(fm_json_choice(&place, "profile", profiles, &side->parabolic));
        FM_TRY(fm_json_number(&place, "pressure", -1e15, 1e15, &side->pressure));
    } else {
        FM_TRY(fm_json_choice(sides, fm_side_names[index], fm_side_type_names, &type));
    }
    side->type = (fm_lbm_side_type)type;
    return type == FM_LBM_INLET ? fm_json_require(&place, "velocity") : FM_OK;
}

static fm_status read_units(const fm_json_place *root, given *g, fm_scene *scene)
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

static fm_status read_flow(const fm_json_place *root, given *g, fm_lbm_desc *desc)
{
    fm_json_place sides = { json_object_get(root->object, "sides"), "sides." };
    if (sides.object)
        FM_TRY(fm_json_check_keys(&sides, fm_side_names));
    for (int i = 0; i < 4; i++) {
        FM_TRY(read_side(&sides, i, &desc->sides[i]));
        g->speed = fmax(g->speed, hypot(desc->sides[i].velocity[0], desc->sides[i].velocity[1]));
    }
    FM_TRY(fm_json_pair(root, "force", desc->force));
    FM_TRY(fm_json_number(root, "speed", 1e-12, 1e12, &g->speed));
    FM_TRY(fm_json_number(root, "length", 1e-12, 1e12, &g->length));
    FM_TRY(fm_json_number(root, "viscosity", 1e-12, 1e12, &g->viscosity));
    FM_TRY(fm_json_number(root, "reynolds", 1e-6, 1e9, &g->reynolds));
    if (g->speed < 1e-12)
        return FM_FAIL(FM_E_ARGUMENT,
                       "no side moves, so \"speed\" must say about how fast the fluid will");
    if ((g->viscosity > 0) == (g->reynolds > 0))
        return FM_FAIL(FM_E_ARGUMENT, "give one of \"viscosity\" and \"reynolds\"");
    return FM_OK;
}

static fm_status read_settings(const fm_json_place *root, given *g, fm_scene *scene)
{
    static const char *const keys[] = { "version",
                                        "units",
                                        "size",
                                        "sides",
                                        "obstacles",
                                        "force",
                                        "speed",
                                        "length",
                                        "viscosity",
                                        "reynolds",
                                        "density",
                                        "steps",
                                        "lattice_speed",
                                        "cells_per_length",
                                        "collision",
                                        "smagorinsky",
                                        "walls",
                                        "ramp_steps",
                                        NULL };
    int collision = FM_LBM_REGULARISED;
    FM_TRY(fm_json_check_root(root, 1, keys));
    FM_TRY(fm_json_require(root, "size"));
    FM_TRY(fm_json_pair(root, "size", g->size));
    FM_TRY(read_units(root, g, scene));
    if (fmin(g->size[0], g->size[1]) < 1e-12 ||
        (!scene->si && (fmod(g->size[0], 1) != 0 || fmod(g->size[1], 1) != 0)))
        return FM_FAIL(FM_E_ARGUMENT,
                       "\"size\" must be positive, and whole cells unless \"units\" is \"si\"");
    FM_TRY(read_flow(root, g, &scene->desc));
    FM_TRY(fm_json_choice(root, "collision", fm_collision_names, &collision));
    scene->desc.collision = (fm_lbm_collision)collision;
    FM_TRY(fm_json_choice(root, "walls", fm_wall_names, &g->staircase));
    FM_TRY(fm_json_number(root, "smagorinsky", 0, 1, &scene->desc.smagorinsky));
    FM_TRY(fm_json_whole(root, "ramp_steps", 0, &scene->desc.ramp_steps));
    return fm_json_whole(root, "steps", 0, &scene->steps);
}

/* A grid from the command line or a picture spans the scene's height. */
static fm_status choose_grid(const given *g, const fm_scene_changes *changes, const fm_image *image,
                             fm_scene *scene, double *cells_per_unit)
{
    double width = changes->width > 0 ? changes->width : image->width;
    double height = changes->height > 0 ? changes->height : image->height;
    *cells_per_unit = height > 0  ? height / g->size[1]
                      : scene->si ? g->cells_per_length / g->length
                                  : 1;
    if (height == 0) {
        width = round(g->size[0] * *cells_per_unit);
        height = round(g->size[1] * *cells_per_unit);
    }
    FM_TRY(fm_lbm_check_size(width, height));
    scene->desc.width = (int)width;
    scene->desc.height = (int)height;
    return FM_OK;
}

static fm_status draw(const fm_json_place *root, const char *name, const fm_scene_changes *changes,
                      fm_image *image, double cells_per_unit, fm_scene *scene)
{
    fm_outline *outline = &scene->outline;
    json_t *list = json_object_get(root->object, "obstacles");
    if (!image->pixels && (!list || (json_is_array(list) && json_array_size(list) == 0)))
        return FM_OK;
    if (!fm_outline_start(outline, scene->desc.width, scene->desc.height))
        return FM_OUT_OF_MEMORY();
    if (image->pixels)
        fm_outline_image(outline, image);
    else
        FM_TRY(fm_scene_draw_obstacles(root, name, changes, cells_per_unit, outline));

    size_t cells = (size_t)outline->width * (size_t)outline->height, solid = 0;
    for (size_t i = 0; i < cells; i++)
        solid += outline->levels[i] < 0;
    if (scene->staircase)
        fm_outline_make_staircase(outline);
    scene->desc.obstacle = fm_outline_levels(outline);
    if (solid > 0)
        return FM_OK;
    return FM_FAIL(
        FM_E_ARGUMENT,
        "the obstacle fills no cell: it is outside the grid, or too small for it, or too "
        "pale. In a picture, draw it dark on white");
}

/* Lowers a lattice speed that is ours to choose, until the flow keeps well below Mach 0.3. */
static fm_status slow_down(const given *g, const fm_scene_changes *changes, fm_scene *scene)
{
    const double highest_viscosity = 0.5; /* tau 2; past that, walls slip */
    const double highest_speed = 0.15, peak_over_mean = 1.5;
    double in_gap;
    FM_TRY(fm_speed_in_gap(&scene->desc, &in_gap));
    double peak = peak_over_mean * in_gap / g->speed;
    for (const fm_lbm_side *side = scene->desc.sides; side < scene->desc.sides + 4; side++)
        peak = fmax(peak, hypot(side->velocity[0], side->velocity[1]) *
                              (side->parabolic ? 1.5 : 1) / g->speed);

    double for_viscosity = highest_viscosity * scene->reynolds / scene->length;
    scene->slowed = scene->speed > for_viscosity;
    scene->speed = fmin(scene->speed, for_viscosity);
    scene->slowed_for_a_gap = !changes->ignores_gaps && scene->speed * peak > 1.1 * highest_speed;
    if (scene->slowed_for_a_gap) {
        /* A step then covers less time, so that the results keep the scene's velocities. */
        scene->dt = highest_speed / peak / scene->speed;
        scene->speed = highest_speed / peak;
    }
    return FM_OK;
}

static fm_status convert(const given *g, const fm_scene_changes *changes, double cells_per_unit,
                         fm_scene *scene)
{
    fm_lbm_desc *desc = &scene->desc;
    scene->length = g->length > 0           ? g->length * cells_per_unit
                    : scene->outline.levels ? fmax(1, fm_outline_height(&scene->outline))
                                            : desc->height;
    scene->reynolds =
        g->reynolds > 0 ? g->reynolds : g->speed * scene->length / cells_per_unit / g->viscosity;
    scene->speed = g->lattice_speed > 0 ? g->lattice_speed : scene->si ? 0.05 : g->speed;
    scene->speed_was_given = g->lattice_speed > 0;
    if (!scene->speed_was_given && (scene->si || g->reynolds > 0))
        FM_TRY(slow_down(g, changes, scene));
    desc->viscosity = scene->speed * scene->length / scene->reynolds;

    double pace = scene->speed / g->speed;
    for (int i = 0; i < 4; i++) {
        desc->sides[i].velocity[0] *= pace;
        desc->sides[i].velocity[1] *= pace;
        desc->sides[i].pressure *= pace * pace / scene->density;
    }
    for (int axis = 0; axis < 2; axis++)
        desc->force[axis] *= pace * pace / cells_per_unit;
    if (scene->si) {
        scene->dx = 1 / cells_per_unit;
        scene->dt = scene->dx * pace;
    }
    return FM_OK;
}

/* A ramp of this length excites none of the lowest note that sounds between inlet and outlet. */
static int64_t usual_ramp(const fm_lbm_desc *desc)
{
    int length = 0;
    for (int i = 0; i < 4; i++)
        if (desc->sides[i].type == FM_LBM_INLET || desc->sides[i].type == FM_LBM_OUTLET)
            length = FM_MAX(length, i < FM_LBM_BOTTOM ? desc->width : desc->height);
    return 10 * (int64_t)length;
}

static fm_status build(const fm_json_place *root, const char *name, const fm_scene_changes *changes,
                       fm_image *image, fm_scene *scene)
{
    given g = { .cells_per_length = 20 };
    double cells_per_unit;
    FM_TRY(read_settings(root, &g, scene));
    g.reynolds = changes->reynolds > 0 ? changes->reynolds : g.reynolds;
    g.lattice_speed = changes->lattice_speed > 0 ? changes->lattice_speed : g.lattice_speed;
    if (changes->collision >= 0)
        scene->desc.collision = (fm_lbm_collision)changes->collision;
    if (changes->smagorinsky >= 0)
        scene->desc.smagorinsky = changes->smagorinsky;

    FM_TRY(choose_grid(&g, changes, image, scene, &cells_per_unit));
    scene->staircase = changes->staircase >= 0 ? changes->staircase : g.staircase;
    FM_TRY(draw(root, name, changes, image, cells_per_unit, scene));
    g.length = changes->length > 0 ? changes->length / cells_per_unit : g.length;
    FM_TRY(convert(&g, changes, cells_per_unit, scene));
    if (!fm_json_has(root, "ramp_steps"))
        scene->desc.ramp_steps = usual_ramp(&scene->desc);
    return FM_OK;
}

static fm_status parse(const char *name, json_t **root)
{
    for (size_t i = 0; i < FM_COUNT(built_in); i++)
        if (strcmp(name, built_in[i].name) == 0)
            return fm_json_parse(built_in[i].text, strlen(built_in[i].text), root);
    fm_status status = fm_json_load(name, root);
    if (status != FM_OK && !strstr(name, ".json"))
        fm_error_append(". A scene is cavity, channel, cylinder, tunnel or a .json file, and "
                        "a picture goes after --obstacle");
    return status;
}

fm_status fm_scene_load(const char *name, const fm_scene_changes *changes, fm_scene *scene)
{
    *scene = (fm_scene){ .desc.size = sizeof scene->desc, .dx = 1, .dt = 1, .density = 1 };
    fm_json_place root = { 0 };
    fm_image image = { 0 };
    fm_status status =
        changes->obstacle ? changes->load_picture(changes->user, changes->obstacle, &image) : FM_OK;
    if (status == FM_OK) {
        status = changes->json ? fm_json_parse(changes->json, strlen(changes->json), &root.object)
                               : parse(name, &root.object);
        if (status == FM_OK)
            status = build(&root, name, changes, &image, scene);
        if (status != FM_OK)
            fm_error_set("%s%s%s: %s", name, changes->obstacle ? " with " : "",
                         changes->obstacle ? changes->obstacle : "", fm_error()->text);
    }
    json_decref(root.object);
    free(image.pixels);
    return status;
}

fm_status fm_scene_allow_painting(fm_scene *scene)
{
    if (!scene->outline.levels &&
        !fm_outline_start(&scene->outline, scene->desc.width, scene->desc.height))
        return FM_OUT_OF_MEMORY();
    scene->desc.obstacle = fm_outline_levels(&scene->outline);
    scene->is_painted = true;
    return FM_OK;
}

void fm_scene_free(fm_scene *scene)
{
    fm_outline_free(&scene->outline);
}
