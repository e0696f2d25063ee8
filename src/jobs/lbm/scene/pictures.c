/* Pictures of a flow for saving: slices with axes, and the view of its vortices. */
#include <inttypes.h>
#include <stdio.h>

#include "jobs/lbm/scene/scales.h"
#include "jobs/lbm/view/vortices.h"
#include "picture/plot.h"

fm_picture_options fm_usual_pictures(const fm_scene *scene)
{
    int depth = scene->domain.size[2];
    double z = scene->domain.levels ? scene->obstacle.centre[2] : depth / 2.0;
    return (fm_picture_options){ 2, (int)fmin(depth - 1, fmax(0, z)), { -28, 22 } };
}

/* One plane of cells, with its two axes as they lie in the picture. */
typedef struct slice {
    fm_box box;
    int size[3], right, up;
    size_t cells;
    float *velocity, *density, *values, *levels, *arrows;
} slice;

static double value_at(const fm_scene *scene, const slice *s, fm_flow_picture picture,
                       const int at[3])
{
    int components = scene->domain.dimensions;
    size_t cell = fm_cell_number(s->size, at);
    const float *u = &s->velocity[(size_t)components * cell];
    if (picture == FM_SHOW_VORTICITY)
        return (double)fm_curl(s->size, s->velocity, components, at, 3 - s->right - s->up) /
               scene->dt;
    if (picture == FM_SHOW_PRESSURE)
        return (double)s->density[cell] / 3 * fm_pressure_unit(scene);
    return fm_speed_of(u, components) * fm_speed_unit(scene);
}

static void lay_flat(const fm_scene *scene, fm_flow_picture picture, slice *s)
{
    FM_EACH_CELL (at, s->box) {
        const int within[] = { at[0] - s->box.first[0], at[1] - s->box.first[1],
                               at[2] - s->box.first[2] };
        size_t i = (size_t)within[s->up] * (size_t)s->size[s->right] + (size_t)within[s->right];
        const float *u =
            &s->velocity[(size_t)scene->domain.dimensions * fm_cell_number(s->size, within)];
        s->values[i] = (float)value_at(scene, s, picture, within);
        s->levels[i] = fm_shown_level(&scene->domain, at);
        s->arrows[2 * i] = u[s->right];
        s->arrows[2 * i + 1] = u[s->up];
    }
}

/* The cells along a wall have far more vorticity than the wake, and may be off the scale. */
static fm_scale fit_scale(const slice *s, fm_flow_picture picture, fm_scale scale)
{
    double low = HUGE_VAL, high = -HUGE_VAL, squares = 0;
    for (size_t i = 0; i < s->cells; i++) {
        low = s->levels[i] < 0 ? low : fmin(low, (double)s->values[i]);
        high = s->levels[i] < 0 ? high : fmax(high, (double)s->values[i]);
        squares += pow((double)s->values[i], 2) / (double)s->cells;
    }
    double top = fmax(high, -low);
    top = picture == FM_SHOW_VORTICITY ? fmin(top, 6 * sqrt(squares)) : top;
    bool is_signed =
        picture == FM_SHOW_VORTICITY || (picture == FM_SHOW_PRESSURE && low < -0.05 * high);
    scale.high = top > 0 ? fm_round_up_for_scale(top) : 1;
    scale.low = is_signed ? -scale.high : 0;
    if (picture == FM_SHOW_PRESSURE && high > low && high - low < top / 4)
        return (fm_scale){ scale.title, low, high };
    return scale;
}

static fm_message caption_of(const fm_flow *flow)
{
    const fm_scene *scene = &flow->scene;
    int64_t step = fm_lbm_steps_done(flow->lbm);
    fm_message caption = { "" };
    fm_message_add(&caption, "Re %.*g, ", scene->speed_is_a_guess ? 3 : 6,
                   scene->reynolds * flow->speed / scene->speed);
    if (scene->angle != 0)
        fm_message_add(&caption, "%.4g deg, ", scene->angle);
    fm_message_add(&caption, "step %" PRId64, step);
    if (scene->si)
        fm_message_add(&caption, ", %.4g s", (double)step * scene->dt);
    return caption;
}

static fm_status draw_slice(fm_flow *flow, fm_flow_picture picture,
                            const fm_picture_options *options, slice *s, fm_image *image)
{
    const fm_scene *scene = &flow->scene;
    FM_TRY(fm_lbm_look(flow->lbm, s->box, s->velocity, s->density));
    lay_flat(scene, picture, s);
    fm_scale scale = fm_scene_scale(scene, picture);
    const double *range = options->ranges[picture];
    if (range[0] != range[1])
        scale = (fm_scale){ scale.title, range[0], range[1] };
    else if (!options->is_frame || scale.low == scale.high)
        scale = fit_scale(s, picture, scale);

    char labels[2][64];
    const char *unit = scene->si ? "m" : "cells";
    snprintf(labels[0], sizeof labels[0], "%c (%s)", 'x' + s->right, unit);
    int used = snprintf(labels[1], sizeof labels[1], "%c (%s)", 'x' + s->up, unit);
    if (fm_is_3d(&scene->domain))
        snprintf(labels[1] + used, sizeof labels[1] - (size_t)used, ", at %c = %.5g",
                 'x' + options->axis, (options->index + 0.5) * scene->dx);
    const fm_axis axes[] = { { labels[0], 0, s->size[s->right] * scene->dx },
                             { labels[1], 0, s->size[s->up] * scene->dx } };
    return fm_plot_draw(&(fm_plot){ s->size[s->right], s->size[s->up], s->values, s->levels, scale,
                                    caption_of(flow).text, axes,
                                    .velocity = picture == FM_SHOW_STREAMLINES ? s->arrows : NULL },
                        image);
}

static fm_status draw_vortices(fm_flow *flow, const fm_picture_options *options, fm_image *image)
{
    fm_rendering view;
    FM_TRY(fm_render_vortices(flow, options->orbit, options->ranges[FM_SHOW_VORTICES], &view));
    fm_status status = fm_plot_frame(&view.image, view.scale, caption_of(flow).text, image);
    free(view.image.pixels);
    return status;
}

fm_status fm_flow_draw(fm_flow *flow, fm_flow_picture picture, const fm_picture_options *options,
                       fm_image *image)
{
    if (picture == FM_SHOW_VORTICES)
        return draw_vortices(flow, options, image);
    slice s = { fm_plane_box(&flow->scene.domain, options->axis, options->index),
                .right = options->axis == 0 ? 2 : 0, .up = options->axis == 1 ? 2 : 1 };
    for (int axis = 0; axis < 3; axis++)
        s.size[axis] = s.box.end[axis] - s.box.first[axis];
    s.cells = (size_t)s.size[s.right] * (size_t)s.size[s.up];
    s.velocity = calloc(s.cells, 8 * sizeof(float));
    if (!s.velocity)
        return FM_OUT_OF_MEMORY();
    s.density = s.velocity + 3 * s.cells;
    s.values = s.density + s.cells;
    s.levels = s.values + s.cells;
    s.arrows = s.levels + s.cells;
    fm_status status = draw_slice(flow, picture, options, &s, image);
    free(s.velocity);
    return status;
}
