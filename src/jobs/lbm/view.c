/* A flow in the live window, where its obstacle can be painted. */

#include <stdlib.h>
#include <string.h>

#include "compat/os.h"
#include "jobs/lbm/lattice.h"
#include "jobs/lbm/scene/scales.h"
#include "live/sample.h"
#include "live/subject.h"

typedef struct fm_live_flow {
    fm_subject subject;
    fm_lbm *lbm;
    fm_scene *scene;
    fm_flow *history;
    fm_samples samples;
    fm_texture solid;
} fm_live_flow;

static fm_status upload_solid(fm_live_flow *flow)
{
    fm_device *device = flow->subject.device;
    int width = flow->samples.values.width, height = flow->samples.values.height;
    FM_TRY(fm_texture_new_as(device, &flow->solid, width, height, 1, FM_BYTE));
    float *texels = malloc((size_t)width * (size_t)height * sizeof *texels);
    if (!texels)
        return FM_OUT_OF_MEMORY();
    for (int i = 0, stride = flow->samples.stride; i < width * height; i++)
        texels[i] = fm_lbm_is_solid(&flow->scene->desc, i % width * stride, i / width * stride);
    fm_status status =
        fm_texture_write(device, &flow->solid, fm_whole(&flow->solid), texels, (size_t)width);
    free(texels);
    return status;
}

static fm_status look(fm_subject *subject, int field, fm_view *view)
{
    fm_live_flow *flow = (fm_live_flow *)subject;
    const fm_scene *scene = flow->scene;
    double speed = fm_speed_unit(scene);
    const struct {
        fm_scale scale;
        fm_quantity quantity;
    } fields[] = {
        { fm_speed_scale(scene), { FM_LENGTH_OF_VELOCITY, 0, speed } },
        { fm_vorticity_scale(scene), { FM_CURL_OF_VELOCITY, 0, 1 / scene->dt } },
        { fm_pressure_scale(scene), { FM_OF_CHANNEL, 2, scene->density * speed * speed / 3 } },
    };
    FM_TRY(fm_samples_fit(subject->device, &flow->samples, scene->desc.width, scene->desc.height));
    if (!flow->solid.id)
        FM_TRY(upload_solid(flow));
    for (int i = 0; i < flow->lbm->tile_count; i++) {
        const fm_lbm_tile *tile = &flow->lbm->tiles[i];
        FM_TRY(fm_lbm_draw_fields(flow->lbm, tile));
        FM_TRY(fm_sample(subject->device, &flow->samples, fm_lbm_scratch_tile(flow->lbm, i), 0,
                         fields[field].quantity));
    }
    *view = (fm_view){ &flow->samples.values, &flow->solid, fields[field].scale };
    return FM_OK;
}

static fm_status take_outline(fm_live_flow *flow, const fm_outline *painted)
{
    fm_scene *scene = flow->scene;
    fm_force_log *forces = &flow->history->forces;
    fm_device *device = flow->subject.device;
    fm_lbm_desc desc = scene->desc;
    desc.obstacle = fm_outline_levels(painted);
    bool changes = false;
    for (int y = 0; y < desc.height && !changes; y++)
        for (int x = 0; x < desc.width; x++)
            changes |= fm_lbm_is_solid(&desc, x, y) != fm_lbm_is_solid(&scene->desc, x, y);
    if (!changes)
        return FM_OK;
    FM_TRY(fm_lbm_check_desc(&desc));
    FM_TRY(fm_scene_allow_painting(scene));
    memcpy(scene->outline.levels, painted->levels, desc.obstacle.bytes);

    /* While there was no obstacle, there was no force on it. */
    while ((int64_t)forces->count < flow->lbm->steps / forces->interval)
        FM_TRY(fm_force_log_add(forces, (double[2]){ 0 }));
    flow->history->settled = false;
    flow->history->painted_at = flow->lbm->steps;
    flow->subject.changed_at = fm_os_seconds();
    fm_texture_free(device, &flow->solid);
    return fm_lbm_change_obstacle(flow->lbm, &scene->desc);
}

static fm_status paint(fm_subject *subject, const fm_stroke *strokes, size_t count)
{
    fm_live_flow *flow = (fm_live_flow *)subject;
    const fm_lbm_desc *desc = &flow->scene->desc;
    fm_outline trial;
    fm_status status = FM_OK;
    if (!fm_outline_start(&trial, desc->width, desc->height))
        status = FM_OUT_OF_MEMORY();
    else if (desc->obstacle.data)
        memcpy(trial.levels, desc->obstacle.data, desc->obstacle.bytes);
    for (const fm_stroke *s = strokes; s < strokes + count && status == FM_OK; s++)
        fm_outline_stroke(&trial, (double[]){ s->from[0] * desc->width, s->from[1] * desc->height },
                          (double[]){ s->to[0] * desc->width, s->to[1] * desc->height },
                          fmax(1, s->radius * desc->width), s->erases);
    if (status == FM_OK && flow->scene->staircase)
        fm_outline_make_staircase(&trial);
    if (status == FM_OK)
        status = take_outline(flow, &trial);
    fm_outline_free(&trial);
    return status;
}

fm_status fm_flow_watch(fm_flow *history, fm_subject **subject)
{
    fm_lbm *lbm = history->lbm;
    fm_scene *scene = &history->scene;
    fm_live_flow *flow = malloc(sizeof *flow);
    if (!flow)
        return FM_OUT_OF_MEMORY();
    /* A stream then crosses the picture in about four seconds. */
    double pace = FM_MAX(scene->desc.width, scene->desc.height) / scene->speed / 250;
    *flow = (fm_live_flow){ { lbm->device, 3, (double)scene->desc.height / scene->desc.width,
                              (int64_t)fmin(1e6, ceil(pace)), look, paint },
                            lbm,
                            scene,
                            history };
    *subject = &flow->subject;
    return FM_OK;
}
