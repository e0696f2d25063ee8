/* Meshes, wings and samples: loading them, and finding them a size and a place in the stream. */
#include <string.h>

#include "jobs/lbm/scene/scene.h"

const char *const fm_up_names[] = { "z", "y", "x", "-z", "-y", "-x", NULL };

static bool ends_with(const char *path, const char *lower_case)
{
    size_t length = strlen(path), wanted = strlen(lower_case), i = 0;
    while (length >= wanted && i < wanted && (path[length - wanted + i] | 0x20) == lower_case[i])
        i++;
    return i == wanted;
}

fm_file_kind fm_kind_of_file(const char *path)
{
    return ends_with(path, ".stl")                              ? FM_STL_FILE
           : ends_with(path, ".dat") || ends_with(path, ".txt") ? FM_AEROFOIL_FILE
                                                                : FM_PICTURE_FILE;
}

static fm_status load_bytes(const fm_drawing *d, const char *path, int most_mebibytes,
                            fm_bytes *file)
{
    const fm_scene_host *host = &d->changes->host;
    if (d->changes->bytes.data && path == d->changes->obstacle)
        return fm_bytes_add(file, d->changes->bytes.data, d->changes->bytes.bytes);
    if (host->will_read)
        FM_TRY(host->will_read(host->user, path));
    return fm_bytes_load(file, path, most_mebibytes);
}

void fm_place_point(double *point, int dimensions, double scale, double angle,
                    const double place[3])
{
    double x = point[0] * scale, y = point[1] * scale, cosine = cos(angle), sine = sin(angle);
    point[0] = place[0] + x * cosine + y * sine;
    point[1] = place[1] - x * sine + y * cosine;
    if (dimensions == 3)
        point[2] = place[2] + point[2] * scale;
}

fm_status fm_draw_polygon_at(fm_drawing *d, fm_polygon *polygon, double scale,
                             const double place[3])
{
    double angle;
    FM_TRY(fm_shape_angle(d, &angle));
    for (size_t i = 0; i < polygon->count; i++)
        fm_place_point(polygon->points[i], 2, scale, angle, place);
    return fm_outline_polygon(&d->outline, polygon);
}

fm_status fm_draw_wing(fm_drawing *d, fm_polygon *section, double chord, double pivot,
                       const double place[3])
{
    double angle, quarter_chord[3] = { 0.25 - pivot };
    FM_TRY(fm_shape_angle(d, &angle));
    fm_place_point(quarter_chord, 3, chord, angle, place);
    fm_outline_offer_centre(&d->outline, quarter_chord);
    for (size_t i = 0; i < section->count; i++)
        section->points[i][0] -= pivot;
    return fm_draw_polygon_at(d, section, chord, place);
}

void fm_refer_to_chord(fm_outline *outline, double chord)
{
    if (outline->found.chord > 0)
        return;
    outline->found.chord = chord;
    outline->found.span =
        fmax(1, fmin(outline->span[1], outline->domain->size[2]) - fmax(outline->span[0], 0));
}

fm_status fm_load_aerofoil(const fm_drawing *d, const char *path, fm_polygon *section)
{
    fm_bytes file = { 0 };
    fm_status status = load_bytes(d, path, 4, &file);
    if (status == FM_OK)
        status = fm_aerofoil_parse(&file, section);
    free(file.text);
    return fm_about(path, status);
}

/* Where the built-in scenes have their bodies, unless the grid is short, or has no stream. */
static void usual_place(const fm_domain *domain, double place[3])
{
    bool has_stream = domain->sides[FM_LBM_LEFT].type == FM_LBM_INLET;
    for (int axis = 0; axis < 3; axis++)
        place[axis] = domain->size[axis] / 2.0;
    place[0] = has_stream ? fmin(place[0], 0.625 * domain->size[1]) : place[0];
}

/* It turns on its quarter chord. Between sides that let it go on, a wing has no tips. */
fm_status fm_draw_aerofoil(fm_drawing *d, const char *path)
{
    const fm_domain *domain = d->outline.domain;
    fm_polygon section;
    double place[3];
    FM_TRY(fm_load_aerofoil(d, path, &section));
    usual_place(domain, place);
    double chord = d->changes->length > 0 ? d->changes->length
                                          : fmin(domain->size[0] / 4.0,
                                                 domain->size[1] / (fm_is_3d(domain) ? 3.0 : 4.0));
    for (int end = 0; end < 2 && fm_is_3d(domain); end++)
        if (domain->sides[FM_LBM_BACK + end].type < FM_LBM_PERIODIC)
            d->outline.span[end] = domain->size[2] * (end ? 5 : 1) / 6.0;
    fm_refer_to_chord(&d->outline, chord);
    return fm_draw_wing(d, &section, chord, 0.25, place);
}

static fm_status load_mesh(const fm_drawing *d, const char *path, fm_mesh *mesh)
{
    if (!path)
        return fm_mesh_from_floats(d->changes->triangles, mesh);
    fm_bytes file = { 0 };
    fm_status status = load_bytes(d, path, 1024, &file);
    if (status == FM_OK)
        status = fm_stl_parse(&file, mesh);
    free(file.text);
    return status;
}

/* Turns the axis that is up into y, and then the body about y. It is never mirrored. */
static void stand_up(fm_mesh *mesh, int up, double yaw)
{
    /* For our x, y and z: the file's axis, counted from 1, and its sign. */
    static const int sources[6][3] = { { 1, 3, -2 }, { 1, 2, 3 },   { 2, 1, -3 },
                                       { 1, -3, 2 }, { 1, -2, -3 }, { 2, -1, 3 } };
    double cosine = cos(yaw * M_PI / 180), sine = sin(yaw * M_PI / 180);
    for (size_t i = 0; i < 3 * mesh->count; i++) {
        double *p = mesh->triangles[i / 3].corners[i % 3], q[3];
        for (int axis = 0; axis < 3; axis++)
            q[axis] = sources[up][axis] < 0 ? -p[-1 - sources[up][axis]] : p[sources[up][axis] - 1];
        p[0] = q[0] * cosine + q[2] * sine;
        p[1] = q[1];
        p[2] = q[2] * cosine - q[0] * sine;
    }
}

static void move_mesh(fm_mesh *mesh, const double from[3], double scale, double angle,
                      const double to[3])
{
    for (size_t i = 0; i < 3 * mesh->count; i++) {
        double *p = mesh->triangles[i / 3].corners[i % 3];
        for (int axis = 0; axis < 3; axis++)
            p[axis] -= from[axis];
        fm_place_point(p, 3, scale, angle, to);
    }
}

/* Or a plate seen edge on, which has no height to refer to. */
static bool is_wing(const double size[3])
{
    return size[1] < size[0] / 25 || (size[1] < 0.3 * size[0] && size[2] >= 1.5 * size[0]);
}

/* The scale at which a piece of a porous medium covers the grid. */
static fm_status fill_with_sample(const fm_domain *domain, const double size[3], int axes,
                                  double *scale)
{
    fm_domain fitting = *domain;
    double least = HUGE_VAL;
    *scale = 0;
    for (int axis = 0; axis < axes; axis++) {
        least = fmin(least, domain->size[axis] / size[axis]);
        *scale = fmax(*scale, domain->size[axis] / size[axis]);
    }
    bool fills = true;
    for (int axis = 0; axis < axes; axis++) {
        fitting.size[axis] = (int)fmax(1, round(size[axis] * least));
        fills &= fitting.size[axis] == domain->size[axis] && size[axis] > 0;
    }
    return fills ? FM_OK
                 : FM_FAIL(FM_E_ARGUMENT,
                           "the sample has another shape than the grid, so the fluid would go "
                           "round it; --size %s fits it",
                           fm_size_words(&fitting).text);
}

fm_status fm_draw_picture(fm_drawing *d, fm_image *image)
{
    double scale;
    if (d->is_sample)
        FM_TRY(fill_with_sample(d->outline.domain, (double[3]){ image->width, image->height }, 2,
                                &scale));
    return fm_outline_image(&d->outline, image);
}

/* To the blockage of the built-in sphere, if it can then still turn within the tunnel. The mesh is
 * as large as that allows, and in the middle of the cross-section. */
static fm_status shrink_to_blockage(const fm_domain *domain, const fm_mesh *mesh, double *scale)
{
    const double blockage = M_PI / 144;
    fm_shadow shadow;
    fm_status status = fm_shadow_start(&shadow, domain->size[1], domain->size[2]);
    if (status == FM_OK) {
        fm_shadow_mesh(&shadow, mesh);
        *scale = fmin(1, sqrt(blockage * domain->size[1] * domain->size[2] /
                              fmax(1e-9, fm_shadow_area(&shadow))));
    }
    fm_shadow_free(&shadow);
    return status;
}

static fm_status place_mesh(fm_drawing *d, fm_mesh *mesh)
{
    const fm_domain *domain = d->outline.domain;
    fm_obstacle *found = &d->outline.found;
    fm_bounds bounds = fm_mesh_bounds(mesh);
    double size[3], middle[3], place[3], scale = 0, shrink = 1, angle;
    if (!(fm_longest_side(bounds) > 1e-30))
        return FM_FAIL(FM_E_ARGUMENT, "none of its triangles has any area");
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = bounds.high[axis] - bounds.low[axis];
        middle[axis] = (bounds.high[axis] + bounds.low[axis]) / 2;
    }
    FM_TRY(fm_json_number(&d->shape, "scale", 1e-24, 1e24, &scale));
    scale *= d->cells_per_unit;
    bool has_chord = is_wing(size) && scale == 0;
    if (scale == 0 && d->changes->length > 0)
        scale = d->changes->length / fmax(1e-3 * size[2], has_chord ? size[0] : size[1]);
    if (scale == 0 && d->is_sample)
        FM_TRY(fill_with_sample(domain, size, 3, &scale));
    bool is_ours = scale == 0;
    if (is_ours)
        scale =
            1 / fmax(hypot(size[0], size[1]) / fmin(0.6 * domain->size[1], domain->size[0] / 3.0),
                     size[2] / (domain->size[2] * 2 / 3.0));
    if (scale * fm_longest_side(bounds) > 1e6)
        return FM_FAIL(FM_E_ARGUMENT, "at that scale it is %.3g cells long",
                       scale * fm_longest_side(bounds));
    usual_place(domain, place);
    const double start[] = { place[0], place[1], place[2] };
    move_mesh(mesh, middle, scale, 0, start);
    if (is_ours)
        FM_TRY(shrink_to_blockage(domain, mesh, &shrink));
    found->scale = scale * shrink;

    bool by_origin = fm_json_has(&d->shape, "origin");
    if (by_origin && fm_json_has(&d->shape, "centre"))
        return FM_FAIL(FM_E_ARGUMENT, "give one of \"%scentre\" and \"origin\"", d->shape.prefix);
    FM_TRY(fm_shape_point(d, by_origin ? "origin" : "centre", place));
    FM_TRY(fm_shape_angle(d, &angle));
    for (int axis = 0; axis < 3; axis++) {
        place[axis] += by_origin ? found->scale * middle[axis] : 0;
        found->size[axis] = found->scale * size[axis];
    }
    move_mesh(mesh, start, shrink, angle, place);
    fm_outline_offer_centre(&d->outline, place);
    if (has_chord) {
        found->chord = found->size[0];
        found->span = fmax(1, found->size[2]);
    }
    return FM_OK;
}

static fm_status draw_mesh(fm_drawing *d, const char *path, fm_mesh *mesh)
{
    fm_obstacle *found = &d->outline.found;
    double yaw = d->changes->yaw;
    found->up = d->changes->up;
    FM_TRY(fm_json_choice(&d->shape, "up", fm_up_names, &found->up));
    FM_TRY(fm_json_number(&d->shape, "yaw", -360, 360, &yaw));
    FM_TRY(load_mesh(d, path, mesh));
    found->triangles = mesh->count;
    FM_TRY(fm_mesh_mend(mesh));
    found->holes_closed += mesh->holes_closed;
    found->holes_left += mesh->holes_left;
    stand_up(mesh, found->up, yaw);
    FM_TRY(place_mesh(d, mesh));
    return fm_outline_mesh(&d->outline, mesh);
}

fm_status fm_draw_stl(fm_drawing *d, const char *path)
{
    fm_mesh mesh = { 0 };
    fm_status status = draw_mesh(d, path, &mesh);
    fm_mesh_free(&mesh);
    return fm_about(path ? path : "the body", status);
}
