/* Plasma scenes: built in, or from JSON. See docs/plasma.md. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "jobs/json_reader.h"
#include "jobs/pic/unstable.h"

/* So that no product of a few of them leaves float32. */
static const double least = 1e-6, most = 1e6;

static void build(bool is_landau, const fm_plasma_changes *changes, fm_plasma_scene *scene)
{
    int across = changes->cells[0] ? changes->cells[0] : 64, up = FM_MAX(1, changes->cells[1]);
    double length = 2 * M_PI / (changes->k > 0 ? changes->k : is_landau ? 0.5 : sqrt(3.0 / 8));
    double amplitude = !isnan(changes->amplitude) ? changes->amplitude : is_landau ? 0.01 : 1e-5;
    int64_t particles = (int64_t)across * up * (is_landau ? 2048 : 256);
    *scene = (fm_plasma_scene){
        { sizeof scene->desc, { across, up }, { length, up > 1 ? length * up / across : 1 }, 0.1 },
        is_landau ? 200 : 500
    };
    for (int i = 0, count = is_landau ? 1 : 2; i < count; i++)
        scene->desc.species[i] = (fm_species){ .charge = -1,
                                               .mass = 1,
                                               .density = is_landau ? 1 : 0.5,
                                               .particles = FM_MIN(particles, 1 << 24) / count,
                                               .thermal_speed = is_landau,
                                               .drift = { is_landau ? 0 : 1 - 2 * i },
                                               .amplitude = amplitude,
                                               .mode = { 1 } };
}

/* One number for each dimension: 3 or [3] in one, and [3, 4] in two. */
static fm_status read_vector(const fm_json_place *place, const char *key, int dimensions,
                             double low, double high, bool whole, double vector[2])
{
    const json_t *value = json_object_get(place->object, key);
    bool good = !value || (json_is_array(value) ? (int)json_array_size(value) : 1) == dimensions;
    for (int i = 0; value && good && i < dimensions; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, (size_t)i) : value;
        vector[i] = json_number_value(item);
        good = json_is_number(item) && vector[i] >= low && vector[i] <= high &&
               (!whole || vector[i] == floor(vector[i]));
    }
    return good ? FM_OK
                : FM_FAIL(FM_E_ARGUMENT,
                          "\"%s%s\" must be %s%s%s from %g to %g, since the box has %s",
                          place->prefix, key, dimensions == 1 ? "one " : "two ",
                          whole ? "whole " : "", dimensions == 1 ? "number" : "numbers, as [x, y],",
                          low, high, dimensions == 1 ? "one side" : "two sides");
}

static fm_status read_species(const fm_json_place *place, int dimensions, fm_species *species)
{
    static const char *const keys[] = { "name",    "charge",    "mass",
                                        "density", "particles", "thermal_speed",
                                        "drift",   "amplitude", "mode",
                                        NULL };
    double mode[2] = { 1, 0 };
    *species = (fm_species){ .charge = -1, .mass = 1, .density = 1 };
    FM_TRY(fm_json_check_keys(place, keys));
    FM_TRY(fm_json_require(place, "particles"));
    FM_TRY(fm_json_whole(place, "particles", 1, &species->particles));
    FM_TRY(fm_json_number(place, "charge", -1000, 1000, &species->charge));
    FM_TRY(fm_json_number(place, "mass", least, 1e9, &species->mass));
    FM_TRY(fm_json_number(place, "density", 1e-9, most, &species->density));
    FM_TRY(fm_json_number(place, "thermal_speed", 0, most, &species->thermal_speed));
    FM_TRY(fm_json_number(place, "amplitude", -0.9, 0.9, &species->amplitude));
    FM_TRY(read_vector(place, "drift", dimensions, -most, most, false, species->drift));
    FM_TRY(read_vector(place, "mode", dimensions, -1000, 1000, true, mode));
    species->mode[0] = (int)mode[0];
    species->mode[1] = (int)mode[1];
    if (!species->mode[0] && !species->mode[1])
        return FM_FAIL(FM_E_ARGUMENT, "\"%smode\" needs at least one wave", place->prefix);
    return FM_OK;
}

static fm_status read_scene(const fm_json_place *place, fm_plasma_scene *scene)
{
    static const char *const keys[] = {
        "version", "size", "cells", "dt", "steps", "species", NULL
    };
    static const char *const required[] = { "size", "cells", "species" };
    fm_pic_desc *desc = &scene->desc;
    double cells[2] = { 1, 1 };
    *scene = (fm_plasma_scene){ { sizeof *desc, .box = { 1, 1 }, .dt = 0.1 } };
    FM_TRY(fm_json_check_root(place, 1, keys));
    for (size_t i = 0; i < FM_COUNT(required); i++)
        FM_TRY(fm_json_require(place, required[i]));
    int dimensions = json_array_size(json_object_get(place->object, "size")) > 1 ? 2 : 1;
    FM_TRY(read_vector(place, "size", dimensions, least, most, false, desc->box));
    FM_TRY(read_vector(place, "cells", dimensions, 4, FM_MOST_CELLS_ALONG, true, cells));
    FM_TRY(fm_json_number(place, "dt", least, most, &desc->dt));
    FM_TRY(fm_json_whole(place, "steps", 1, &scene->steps));
    desc->cells[0] = (int)cells[0];
    desc->cells[1] = (int)cells[1];

    const json_t *list = json_object_get(place->object, "species");
    if (json_array_size(list) < 1 || json_array_size(list) > FM_MAX_SPECIES)
        return FM_FAIL(FM_E_ARGUMENT, "\"species\" must be a list of 1 to %d objects, in [ ]",
                       FM_MAX_SPECIES);
    for (size_t i = 0; i < json_array_size(list); i++) {
        fm_json_place item = { json_array_get(list, i) };
        snprintf(item.prefix, sizeof item.prefix, "species[%zu].", i);
        FM_TRY(read_species(&item, dimensions, &desc->species[i]));
    }
    return FM_OK;
}

static fm_status read_file(const char *path, const fm_plasma_changes *changes,
                           fm_plasma_scene *scene)
{
    fm_json_place place = { 0 };
    fm_status status = changes->json
                           ? fm_json_parse(changes->json, strlen(changes->json), &place.object)
                           : fm_json_load(path, &place.object);
    if (status != FM_OK && !changes->json && !strchr(path, '.'))
        fm_error_append(". The built-in scenes are landau and two-stream");
    if (status == FM_OK)
        status = read_scene(&place, scene);
    json_decref(place.object);
    FM_TRY(status);
    if (changes->k > 0 || !isnan(changes->amplitude))
        return FM_FAIL(FM_E_ARGUMENT,
                       "--k and --amplitude are for landau and two-stream; a file has its own "
                       "\"size\" and \"amplitude\"");
    if (changes->cells[0] && (changes->cells[1] > 1) != (fm_pic_dimensions(&scene->desc) == 2))
        return FM_FAIL(FM_E_ARGUMENT, "its box needs --cells %s",
                       changes->cells[1] > 1 ? "N" : "NxN");
    if (changes->cells[0])
        memcpy(scene->desc.cells, changes->cells, sizeof changes->cells);
    return FM_OK;
}

/* Each species keeps its share. */
static fm_status share_out(fm_pic_desc *desc, int64_t total)
{
    double scale = (double)total / (double)fm_pic_particles(desc), so_far = 0;
    for (int i = 0, count = fm_species_count(desc); i < count; i++) {
        int64_t before = llround(so_far * scale);
        so_far += (double)desc->species[i].particles;
        desc->species[i].particles = llround(so_far * scale) - before;
        if (desc->species[i].particles < 1)
            return FM_FAIL(FM_E_ARGUMENT, "--particles leaves none for species %d", i + 1);
    }
    return FM_OK;
}

fm_status fm_plasma_load(const char *name, const fm_plasma_changes *changes, fm_plasma_scene *scene)
{
    bool is_landau = strcmp(name, "landau") == 0;
    if (is_landau || strcmp(name, "two-stream") == 0)
        build(is_landau, changes, scene);
    else
        FM_TRY(read_file(name, changes, scene));
    scene->desc.dt = changes->dt > 0 ? changes->dt : scene->desc.dt;
    if (changes->particles)
        FM_TRY(share_out(&scene->desc, changes->particles));
    if (fm_pic_particles(&scene->desc) > FM_MOST_PARTICLES)
        return FM_FAIL(FM_E_ARGUMENT, "it has over %.0e particles", (double)FM_MOST_PARTICLES);
    return FM_OK;
}

fm_status fm_pic_load_scene(fm_pic_desc *desc, int64_t *steps, const char *name, const char *json)
{
    fm_plasma_scene scene;
    if (!steps || !name == !json)
        return FM_FAIL(FM_E_ARGUMENT,
                       "a plasma needs a scene's name or its text, and a place for the steps");
    FM_TRY(fm_plasma_load(name ? name : "",
                          &(fm_plasma_changes){ .amplitude = nan(""), .json = json }, &scene));
    FM_TRY(fm_plasma_judge(&scene.desc));
    if (fm_pic_dimensions(&scene.desc) == 1)
        scene.desc.cells[1] = 0, scene.desc.box[1] = 0;
    *steps = scene.steps;
    return fm_write_info(desc, &scene.desc);
}
