/* A flow in the live window. A plane's obstacle can be painted, and a volume can be orbited. */
#include <string.h>

#include "compat/os.h"
#include "jobs/lbm/lattice.h"
#include "jobs/lbm/scene/scales.h"
#include "jobs/lbm/view/vortices.h"
#include "live/sample.h"

typedef struct live_flow {
    fm_subject subject;
    fm_flow *flow;
    fm_samples samples;
    fm_texture solid;
    fm_vortices vortices;
} live_flow;

static fm_status upload_solid(live_flow *live, int z)
{
    const float stone[] = { 0.43F, 0.43F, 0.43F, 1 };
    fm_device *device = live->subject.device;
    int width = live->samples.values.width, height = live->samples.values.height;
    FM_TRY(fm_texture_new_as(device, &live->solid, width, height, 4, FM_BYTE));
    float(*texels)[4] = calloc((size_t)width * (size_t)height, sizeof *texels);
    if (!texels)
        return FM_OUT_OF_MEMORY();
    for (int i = 0, stride = live->samples.stride; i < width * height; i++)
        if (fm_shown_level(&live->flow->scene.domain,
                           (int[]){ i % width * stride, i / width * stride, z }) < 0)
            memcpy(texels[i], stone, sizeof stone);
    fm_status status =
        fm_texture_write(device, &live->solid, fm_whole(&live->solid), texels, (size_t)width);
    free(texels);
    return status;
}

static fm_status look_at_slice(live_flow *live, fm_flow_picture picture, fm_view *view)
{
    const fm_scene *scene = &live->flow->scene;
    fm_lbm *lbm = live->flow->lbm;
    const fm_quantity quantities[] = { { FM_LENGTH_OF_VELOCITY, 0, fm_speed_unit(scene) },
                                       { FM_CURL_OF_VELOCITY, 0, 1 / scene->dt },
                                       { FM_OF_CHANNEL, 3, fm_pressure_unit(scene) / 3 } };
    int z = fm_usual_pictures(scene).index;
    FM_TRY(
        fm_samples_fit(lbm->device, &live->samples, scene->domain.size[0], scene->domain.size[1]));
    if (!live->solid.id)
        FM_TRY(upload_solid(live, z));
    for (const fm_lbm_tile *tile = lbm->tiles; tile < lbm->tiles + lbm->tile_count; tile++) {
        fm_box part = fm_common_box(tile->cells, fm_plane_box(&scene->domain, 2, z));
        if (fm_is_empty_box(part))
            continue;
        FM_TRY(fm_lbm_draw_box(lbm, tile, part, FM_WANT_FIELDS, &(fm_rect){ 0 }));
        FM_TRY(fm_sample(lbm->device, &live->samples, fm_lbm_scratch_tile(lbm, part), 0,
                         quantities[picture]));
    }
    *view = (fm_view){ &live->samples.values, &live->solid, fm_scene_scale(scene, picture) };
    return FM_OK;
}

/* In three dimensions, the vortices come first. */
static fm_status look(fm_subject *subject, int field, fm_view *view)
{
    live_flow *live = (live_flow *)subject;
    field -= subject->orbit_field;
    return field < 0 ? fm_vortices_look(&live->vortices, &live->flow->scene, live->flow->lbm,
                                        subject, view)
                     : look_at_slice(live, (fm_flow_picture)field, view);
}

static fm_status take_levels(live_flow *live, const fm_domain *painted, const fm_domain *sealed)
{
    fm_flow *flow = live->flow;
    fm_domain *domain = &flow->scene.domain;
    bool changes = false;
    for (size_t i = 0; i < fm_cell_count(domain); i++)
        changes |= (painted->levels[i] < 0) != (sealed->levels[i] < 0);
    if (!changes)
        return FM_OK;
    FM_TRY(fm_check_domain(painted));
    FM_TRY(fm_scene_allow_painting(&flow->scene));
    memcpy(domain->levels, painted->levels, fm_cell_count(domain) * sizeof *domain->levels);

    /* While there was no obstacle, there was no force on it. */
    while ((int64_t)flow->loads.count < flow->lbm->steps / flow->interval)
        FM_TRY(fm_trace_add(&flow->loads, (double[FM_LOADS]){ 0 }));
    flow->settled = false;
    flow->painted_at = flow->lbm->steps;
    live->subject.changed_at = fm_os_seconds();
    fm_texture_free(live->subject.device, &live->solid);
    return fm_lbm_change_obstacle(flow->lbm, domain);
}

/* A copy that has levels alone, as a painted obstacle does. */
static fm_status seal_copy(const fm_domain *domain, fm_domain *copy)
{
    *copy = *domain;
    copy->levels = NULL;
    copy->cuts = (fm_cuts){ 0 };
    FM_TRY(fm_domain_add_levels(copy));
    fm_box all = fm_whole_box(domain);
    float *level = copy->levels;
    FM_EACH_CELL (at, all)
        *level++ = fm_is_thin_part(domain, at) ? FM_SEALED : fm_level_at(domain, at);
    return FM_OK;
}

static fm_status paint(fm_subject *subject, const fm_stroke *strokes, size_t count)
{
    live_flow *live = (live_flow *)subject;
    const fm_scene *scene = &live->flow->scene;
    double width = scene->domain.size[0], height = scene->domain.size[1];
    fm_domain before = { 0 }, trial = { 0 };
    fm_status status = seal_copy(&scene->domain, &before);
    if (status == FM_OK)
        status = seal_copy(&before, &trial);
    for (const fm_stroke *s = strokes; s < strokes + count && status == FM_OK; s++)
        fm_paint_stroke(&trial, (double[]){ s->from[0] * width, s->from[1] * height },
                        (double[]){ s->to[0] * width, s->to[1] * height },
                        fmax(1, s->radius * width), s->erases);
    if (status == FM_OK && scene->staircase)
        fm_make_staircase(&trial);
    if (status == FM_OK)
        status = take_levels(live, &trial, &before);
    fm_domain_free(&before);
    fm_domain_free(&trial);
    return status;
}

/* It may follow a failure, whose message must stay. */
static void release(fm_subject *subject)
{
    live_flow *live = (live_flow *)subject;
    fm_device *device = live->flow->lbm->device;
    fm_message failure = *fm_error();
    if (device && fm_device_enter_quietly(device) == FM_OK) {
        fm_vortices_free(device, &live->vortices);
        fm_texture_free(device, &live->samples.values);
        fm_texture_free(device, &live->solid);
        fm_device_leave(device, FM_OK);
    }
    *fm_error() = failure;
}

bool fm_can_show_vortices(const fm_flow *flow)
{
    return fm_is_3d(&flow->scene.domain) && flow->lbm->device->caps.loop_limit > 0;
}

fm_status fm_flow_watch(fm_flow *flow, fm_subject **subject)
{
    const fm_scene *scene = &flow->scene;
    const int *size = scene->domain.size;
    fm_device *device = flow->lbm->device;
    live_flow *live = malloc(sizeof *live);
    if (!live)
        return FM_OUT_OF_MEMORY();
    /* A stream then crosses the picture in about four seconds. */
    double pace = FM_MAX(size[0], size[1]) / scene->speed / 250;
    bool is_3d = fm_is_3d(&scene->domain), has_camera = fm_can_show_vortices(flow);
    const fm_picture_options usual = fm_usual_pictures(scene);
    *live = (live_flow){ { device, 3 + has_camera, (double)size[1] / size[0],
                           (int64_t)fmin(1e6, ceil(pace)), look, is_3d ? NULL : paint, release,
                           .orbit_field = has_camera, .orbit = { usual.orbit[0], usual.orbit[1] },
                           .detail = device->software ? 440 : 880 },
                         flow };
    *subject = &live->subject;
    return FM_OK;
}

fm_status fm_render_vortices(fm_flow *flow, const double orbit[2], const double range[2],
                             fm_rendering *picture)
{
    fm_subject *subject;
    fm_screen *screen;
    if (!fm_can_show_vortices(flow))
        return FM_FAIL(FM_E_UNSUPPORTED, "the view of the vortices needs a chip with loops");
    FM_TRY(fm_flow_watch(flow, &subject));
    memcpy(subject->orbit, orbit, sizeof subject->orbit);
    subject->shape = fmin(0.85, fmax(0.5, subject->shape));
    subject->detail *= 2; /* a GPU's picture is then shrunk, which smooths its edges */
    FM_TRY(fm_screen_new(subject, &screen));
    fm_status status = fm_screen_render(screen, 0, range, picture);
    fm_screen_free(&screen);
    return status;
}
