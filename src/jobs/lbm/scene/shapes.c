/* The shapes in a scene's "obstacles". */
#include <stdio.h>
#include <string.h>

#include "compat/os.h"
#include "jobs/lbm/scene/scene.h"

enum {
    MOST_SHAPES = 10000
};

fm_status fm_shape_point(const fm_drawing *d, const char *key, double point[3])
{
    double given[3] = { NAN, NAN, NAN };
    FM_TRY(fm_json_vector(&d->shape, key, given));
    if (!isnan(given[2]) && !fm_is_3d(d->outline.domain))
        return FM_FAIL(FM_E_ARGUMENT, "\"%s%s\" has three numbers, and \"size\" has two",
                       d->shape.prefix, key);
    point[2] = d->outline.domain->size[2] / 2.0;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = isnan(given[axis]) ? point[axis] : given[axis] * d->cells_per_unit;
    return FM_OK;
}

fm_status fm_shape_angle(fm_drawing *d, double *angle)
{
    double degrees = 0;
    FM_TRY(fm_json_number(&d->shape, "angle", -360, 360, &degrees));
    *angle = (degrees + d->angle) * M_PI / 180;
    d->outline.found.turns = true;
    return FM_OK;
}

static fm_status read_length(const fm_drawing *d, const char *key, double *cells)
{
    FM_TRY(fm_json_number(&d->shape, key, 1e-12, 1e12, cells));
    *cells *= d->cells_per_unit;
    return FM_OK;
}

/* In three dimensions, a flat shape goes right through unless it has a span. */
static fm_status place_flat_shape(fm_drawing *d, const char *key, double place[3])
{
    double span = HUGE_VAL;
    FM_TRY(fm_shape_point(d, key, place));
    if (fm_is_3d(d->outline.domain))
        FM_TRY(read_length(d, "span", &span));
    d->outline.span[0] = place[2] - span / 2;
    d->outline.span[1] = place[2] + span / 2;
    return FM_OK;
}

static fm_status require_3d(const fm_drawing *d)
{
    return fm_is_3d(d->outline.domain)
               ? FM_OK
               : FM_FAIL(FM_E_ARGUMENT, "\"%sshape\" needs a \"size\" of three numbers",
                         d->shape.prefix);
}

static fm_status draw_circle(fm_drawing *d)
{
    double centre[3] = { 0 }, diameter = 0;
    FM_TRY(place_flat_shape(d, "centre", centre));
    FM_TRY(read_length(d, "diameter", &diameter));
    fm_outline_circle(&d->outline, centre, diameter);
    fm_outline_offer_centre(&d->outline, centre);
    return FM_OK;
}

static fm_status draw_sphere(fm_drawing *d)
{
    double centre[3] = { 0 }, diameter = 0;
    FM_TRY(require_3d(d));
    FM_TRY(fm_shape_point(d, "centre", centre));
    FM_TRY(read_length(d, "diameter", &diameter));
    FM_TRY(fm_outline_sphere(&d->outline, centre, diameter));
    fm_outline_offer_centre(&d->outline, centre);
    return FM_OK;
}

static fm_status draw_rectangle(fm_drawing *d)
{
    double size[2], centre[3] = { 0 };
    FM_TRY(fm_json_pair(&d->shape, "size", size));
    FM_TRY(place_flat_shape(d, "centre", centre));
    double x = size[0] / 2, y = size[1] / 2;
    fm_outline_offer_centre(&d->outline, centre);
    return fm_draw_polygon_at(d, &(fm_polygon){ { { x, y }, { -x, y }, { -x, -y }, { x, -y } }, 4 },
                              d->cells_per_unit, centre);
}

/* As a mesh, so that it may be thin along any axis. */
static fm_status draw_box(fm_drawing *d)
{
    double size[3] = { 0, 0, -1 }, centre[3] = { 0 }, angle;
    FM_TRY(require_3d(d));
    FM_TRY(fm_json_vector(&d->shape, "size", size));
    if (fmin(size[0], fmin(size[1], size[2])) < 0)
        return FM_FAIL(FM_E_ARGUMENT, "\"%ssize\" must be three lengths", d->shape.prefix);
    FM_TRY(fm_shape_point(d, "centre", centre));
    FM_TRY(fm_shape_angle(d, &angle));
    fm_triangle faces[12];
    for (int i = 0; i < 36; i++) {
        int across = i / 12, corner = i % 3, half = i / 3 % 2;
        double *p = faces[i / 3].corners[corner];
        p[across] = i / 6 % 2;
        p[(across + 1) % 3] = corner == 2 ? half : corner;
        p[(across + 2) % 3] = corner == 2 ? !half : corner;
        for (int axis = 0; axis < 3; axis++)
            p[axis] = (p[axis] - 0.5) * size[axis];
        fm_place_point(p, 3, d->cells_per_unit, angle, centre);
    }
    fm_outline_offer_centre(&d->outline, centre);
    return fm_outline_mesh(&d->outline, &(fm_mesh){ faces, FM_COUNT(faces) });
}

/* So that the changes' angle turns it where it is, and not round the corner of the grid. */
static fm_status pivot_on_middle(fm_drawing *d, fm_polygon *polygon, double origin[3])
{
    fm_bounds bounds = fm_no_bounds();
    double angle;
    for (size_t i = 0; i < polygon->count; i++)
        fm_bounds_add(&bounds, (double[3]){ polygon->points[i][0], polygon->points[i][1] });
    for (int axis = 0; axis < 2; axis++) {
        origin[axis] = (bounds.low[axis] + bounds.high[axis]) / 2;
        for (size_t i = 0; i < polygon->count; i++)
            polygon->points[i][axis] -= origin[axis];
    }
    FM_TRY(fm_shape_angle(d, &angle));
    fm_place_point(origin, 2, d->cells_per_unit, angle - d->angle * M_PI / 180, (double[3]){ 0 });
    return FM_OK;
}

static fm_status draw_polygon(fm_drawing *d)
{
    const json_t *list = json_object_get(d->shape.object, "points");
    fm_polygon polygon = { .count = json_array_size(list) };
    double origin[3] = { 0 };
    bool good = polygon.count >= 2 && polygon.count <= FM_MOST_POLYGON_POINTS;
    for (size_t i = 0; good && i < polygon.count; i++)
        good = fm_json_read_pair(json_array_get(list, i), polygon.points[i]);
    if (!good)
        return FM_FAIL(FM_E_ARGUMENT, "\"%spoints\" must be a list of 2 to %d points, each [x, y]",
                       d->shape.prefix, FM_MOST_POLYGON_POINTS);
    FM_TRY(place_flat_shape(d, "origin", origin));
    if (d->angle != 0 && !fm_json_has(&d->shape, "origin"))
        FM_TRY(pivot_on_middle(d, &polygon, origin));
    return fm_draw_polygon_at(d, &polygon, d->cells_per_unit, origin);
}

static fm_status draw_section(fm_drawing *d, fm_polygon *section, bool is_reference)
{
    double nose[3] = { 0 }, chord = 0;
    FM_TRY(read_length(d, "chord", &chord));
    FM_TRY(place_flat_shape(d, "nose", nose));
    if (is_reference)
        fm_refer_to_chord(&d->outline, chord);
    return fm_draw_wing(d, section, chord, 0, nose);
}

static fm_status draw_naca(fm_drawing *d)
{
    const char *code = json_string_value(json_object_get(d->shape.object, "code"));
    fm_polygon section;
    if (!code || strlen(code) != 4 || strspn(code, "0123456789") != 4)
        return FM_FAIL(FM_E_ARGUMENT, "\"%scode\" must be four digits in quotes, such as \"2412\"",
                       d->shape.prefix);
    fm_naca_section((int)strtol(code, NULL, 10), &section);
    return draw_section(d, &section, false);
}

/* It lies beside the scene. */
static fm_status find_file(const fm_drawing *d, char path[FM_PATH_MAX])
{
    const char *file = json_string_value(json_object_get(d->shape.object, "file"));
    if (!file)
        return FM_FAIL(FM_E_ARGUMENT, "\"%sfile\" must be a name, in quotes", d->shape.prefix);
    snprintf(path, FM_PATH_MAX, "%.*s%s",
             fm_os_is_absolute(file) ? 0 : fm_os_folder_length(d->scene_path), d->scene_path, file);
    return FM_OK;
}

static fm_status draw_aerofoil(fm_drawing *d)
{
    char path[FM_PATH_MAX];
    fm_polygon section;
    FM_TRY(find_file(d, path));
    FM_TRY(fm_load_aerofoil(d, path, &section));
    return draw_section(d, &section, true);
}

static fm_status draw_stl(fm_drawing *d)
{
    char path[FM_PATH_MAX];
    FM_TRY(require_3d(d));
    FM_TRY(find_file(d, path));
    return fm_draw_stl(d, path);
}

static fm_status draw_image(fm_drawing *d)
{
    char path[FM_PATH_MAX];
    FM_TRY(find_file(d, path));
    if (d->has_image)
        return FM_FAIL(FM_E_ARGUMENT, "\"%sfile\" must name the scene's one picture",
                       d->shape.prefix);
    d->has_image = true;
    d->outline.span[0] = -HUGE_VAL;
    d->outline.span[1] = HUGE_VAL;
    fm_image image;
    fm_status status = d->changes->host.load_picture(d->changes->host.user, path, &image);
    if (status == FM_OK)
        status = fm_draw_picture(d, &image);
    free(image.pixels);
    return status;
}

static fm_status draw_shape(fm_drawing *d)
{
    static const char *const names[] = { "circle",   "rectangle", "polygon", "naca", "image",
                                         "aerofoil", "sphere",    "box",     "stl",  NULL };
    static const struct {
        fm_status (*draw)(fm_drawing *d);
        int required;
        const char *keys[9];
    } shapes[] = {
        { draw_circle, 3, { "shape", "centre", "diameter", "span" } },
        { draw_rectangle, 3, { "shape", "centre", "size", "angle", "span" } },
        { draw_polygon, 2, { "shape", "points", "origin", "angle", "span" } },
        { draw_naca, 4, { "shape", "code", "chord", "nose", "angle", "span" } },
        { draw_image, 2, { "shape", "file" } },
        { draw_aerofoil, 4, { "shape", "file", "chord", "nose", "angle", "span" } },
        { draw_sphere, 3, { "shape", "centre", "diameter" } },
        { draw_box, 3, { "shape", "centre", "size", "angle" } },
        { draw_stl, 2, { "shape", "file", "scale", "centre", "origin", "up", "yaw", "angle" } }
    };
    int kind = 0;
    FM_TRY(fm_json_choice(&d->shape, "shape", names, &kind));
    FM_TRY(fm_json_require(&d->shape, "shape"));
    FM_TRY(fm_json_check_keys(&d->shape, shapes[kind].keys));
    for (int i = 0; i < shapes[kind].required; i++)
        FM_TRY(fm_json_require(&d->shape, shapes[kind].keys[i]));
    return shapes[kind].draw(d);
}

fm_status fm_draw_shapes(fm_drawing *d, const fm_json_place *root)
{
    json_t *list = json_object_get(root->object, "obstacles");
    if (!json_is_array(list) || json_array_size(list) > MOST_SHAPES)
        return FM_FAIL(FM_E_ARGUMENT, "\"obstacles\" must be a list, in [ ], of at most %d shapes",
                       MOST_SHAPES);
    for (size_t i = 0; i < json_array_size(list); i++) {
        d->shape.object = json_array_get(list, i);
        snprintf(d->shape.prefix, sizeof d->shape.prefix, "obstacles[%zu].", i);
        FM_TRY(draw_shape(d));
    }
    return FM_OK;
}
