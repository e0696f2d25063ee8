/* The shapes in a scene's "obstacles". */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"
#include "jobs/lbm/scene/scene.h"

enum {
    MOST_SHAPES = 10000,
    MOST_POINTS = 2000
};

typedef struct drawing {
    fm_json_place shape;
    const char *scene_path;
    const fm_scene_changes *changes;
    double cells_per_unit;
    fm_outline *outline;
    bool has_image;
} drawing;

/* Turns the points clockwise by the shape's "angle", so that a positive one lifts a nose, and then
 * moves their origin to `place`. */
static fm_status draw_polygon_at(drawing *d, double (*points)[2], size_t count, const char *place)
{
    double origin[2] = { 0 }, degrees = 0;
    FM_TRY(fm_json_pair(&d->shape, place, origin));
    FM_TRY(fm_json_number(&d->shape, "angle", -360, 360, &degrees));
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    for (size_t i = 0; i < count; i++) {
        double x = points[i][0], y = points[i][1];
        points[i][0] = (origin[0] + x * cosine + y * sine) * d->cells_per_unit;
        points[i][1] = (origin[1] - x * sine + y * cosine) * d->cells_per_unit;
    }
    return fm_outline_polygon(d->outline, points, count) ? FM_OK : FM_OUT_OF_MEMORY();
}

static fm_status draw_circle(drawing *d)
{
    double centre[2], diameter;
    FM_TRY(fm_json_pair(&d->shape, "centre", centre));
    FM_TRY(fm_json_number(&d->shape, "diameter", 1e-12, 1e12, &diameter));
    fm_outline_circle(d->outline,
                      (double[]){ centre[0] * d->cells_per_unit, centre[1] * d->cells_per_unit },
                      diameter * d->cells_per_unit);
    return FM_OK;
}

static fm_status draw_rectangle(drawing *d)
{
    double size[2];
    FM_TRY(fm_json_pair(&d->shape, "size", size));
    double x = size[0] / 2, y = size[1] / 2;
    return draw_polygon_at(d, (double[][2]){ { x, y }, { -x, y }, { -x, -y }, { x, -y } }, 4,
                           "centre");
}

static fm_status draw_polygon(drawing *d)
{
    const json_t *list = json_object_get(d->shape.object, "points");
    double points[MOST_POINTS][2];
    size_t count = json_array_size(list);
    bool good = count >= 2 && count <= MOST_POINTS;
    for (size_t i = 0; good && i < count; i++)
        good = fm_json_read_pair(json_array_get(list, i), points[i]);
    if (!good)
        return FM_FAIL(FM_E_ARGUMENT, "\"%spoints\" must be a list of 2 to %d points, each [x, y]",
                       d->shape.prefix, MOST_POINTS);
    return draw_polygon_at(d, points, count, "origin");
}

static fm_status draw_naca(drawing *d)
{
    const char *code = json_string_value(json_object_get(d->shape.object, "code"));
    double points[FM_NACA_POINTS][2], chord;
    if (!code || strlen(code) != 4 || strspn(code, "0123456789") != 4)
        return FM_FAIL(FM_E_ARGUMENT, "\"%scode\" must be four digits in quotes, such as \"2412\"",
                       d->shape.prefix);
    FM_TRY(fm_json_number(&d->shape, "chord", 1e-12, 1e12, &chord));
    fm_naca_section((int)strtol(code, NULL, 10), points);
    for (int i = 0; i < 2 * FM_NACA_POINTS; i++)
        points[i / 2][i % 2] *= chord;
    return draw_polygon_at(d, points, FM_NACA_POINTS, "nose");
}

static fm_status draw_image(drawing *d)
{
    const char *file = json_string_value(json_object_get(d->shape.object, "file"));
    if (!file || d->has_image)
        return FM_FAIL(FM_E_ARGUMENT, "\"%sfile\" must name the scene's one picture",
                       d->shape.prefix);
    d->has_image = true;
    char path[FM_PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s",
             fm_os_is_absolute(file) ? 0 : fm_os_folder_length(d->scene_path), d->scene_path, file);
    fm_image image;
    fm_status status = d->changes->load_picture(d->changes->user, path, &image);
    if (status == FM_OK)
        fm_outline_image(d->outline, &image);
    free(image.pixels);
    return status;
}

static fm_status draw_shape(drawing *d)
{
    static const char *const names[] = { "circle", "rectangle", "polygon", "naca", "image", NULL };
    static const struct {
        fm_status (*draw)(drawing *d);
        int required;
        const char *keys[6];
    } shapes[] = { { draw_circle, 3, { "shape", "centre", "diameter" } },
                   { draw_rectangle, 3, { "shape", "centre", "size", "angle" } },
                   { draw_polygon, 2, { "shape", "points", "origin", "angle" } },
                   { draw_naca, 4, { "shape", "code", "chord", "nose", "angle" } },
                   { draw_image, 2, { "shape", "file" } } };
    int kind = 0;
    FM_TRY(fm_json_choice(&d->shape, "shape", names, &kind));
    FM_TRY(fm_json_require(&d->shape, "shape"));
    FM_TRY(fm_json_check_keys(&d->shape, shapes[kind].keys));
    for (int i = 0; i < shapes[kind].required; i++)
        FM_TRY(fm_json_require(&d->shape, shapes[kind].keys[i]));
    return shapes[kind].draw(d);
}

fm_status fm_scene_draw_obstacles(const fm_json_place *root, const char *name,
                                  const fm_scene_changes *changes, double cells_per_unit,
                                  fm_outline *outline)
{
    json_t *list = json_object_get(root->object, "obstacles");
    if (!json_is_array(list) || json_array_size(list) > MOST_SHAPES)
        return FM_FAIL(FM_E_ARGUMENT, "\"obstacles\" must be a list, in [ ], of at most %d shapes",
                       MOST_SHAPES);
    drawing d = { { 0 }, name, changes, cells_per_unit, outline };
    for (size_t i = 0; i < json_array_size(list); i++) {
        d.shape.object = json_array_get(list, i);
        snprintf(d.shape.prefix, sizeof d.shape.prefix, "obstacles[%zu].", i);
        FM_TRY(draw_shape(&d));
    }
    return FM_OK;
}
