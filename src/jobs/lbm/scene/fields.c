/* A flow's fields and their pictures, in the scene's units. */
#include <inttypes.h>
#include <stdio.h>

#include "jobs/lbm/scene/scales.h"
#include "picture/plot.h"

/* A centred difference along `axis` of the other component, or a one-sided one at a side. */
static float slope(const fm_scene *scene, const float *velocity, int x, int y, int axis)
{
    int at = axis ? y : x, count = axis ? scene->desc.height : scene->desc.width;
    ptrdiff_t stride = axis ? 2 * scene->desc.width : 2, ahead = at + 1 < count, behind = at > 0;
    const float *here = velocity + 2 * ((ptrdiff_t)y * scene->desc.width + x) + !axis;
    return (here[ahead * stride] - here[-behind * stride]) / (float)(ahead + behind);
}

fm_status fm_flow_read(const fm_flow *flow, fm_flow_fields *f)
{
    const fm_scene *scene = &flow->scene;
    size_t cells = (size_t)scene->desc.width * (size_t)scene->desc.height;
    float *all = calloc(cells, 7 * sizeof *all);
    *f = (fm_flow_fields){ .velocity = all };
    if (!all)
        return FM_OUT_OF_MEMORY();
    *f = (fm_flow_fields){ cells,           all,
                           all + 2 * cells, all + 3 * cells,
                           all + 4 * cells, all + 5 * cells,
                           all + 6 * cells };
    FM_TRY(fm_lbm_read(flow->lbm, fm_span_of(f->velocity, 2 * cells * sizeof *all),
                       fm_span_of(f->density, cells * sizeof *all)));
    float to_speed = (float)fm_speed_unit(scene);
    for (size_t i = 0; i < 2 * cells; i++)
        f->velocity[i] *= to_speed;
    for (size_t i = 0; i < cells; i++) {
        int x = (int)i % scene->desc.width, y = (int)i / scene->desc.width;
        f->pressure[i] = (f->density[i] - 1) / 3 * (float)scene->density * to_speed * to_speed;
        f->density[i] *= (float)scene->density;
        f->speed[i] = hypotf(f->velocity[2 * i], f->velocity[2 * i + 1]);
        f->solid[i] = fm_lbm_is_solid(&scene->desc, x, y);
        f->vorticity[i] =
            (slope(scene, f->velocity, x, y, 0) - slope(scene, f->velocity, x, y, 1)) /
            (float)scene->dx;
    }
    return FM_OK;
}

double fm_highest_speed(const fm_scene *scene, const fm_flow_fields *fields)
{
    float fastest = 0;
    for (size_t i = 0; i < fields->cells; i++)
        fastest = FM_MAX(fastest, fields->speed[i]);
    return (double)fastest / fm_speed_unit(scene);
}

fm_status fm_flow_draw(const fm_flow *flow, const fm_flow_fields *fields, bool vorticity,
                       fm_image *image)
{
    const fm_scene *scene = &flow->scene;
    int64_t step = fm_lbm_steps_done(flow->lbm);
    char caption[96];
    int used = snprintf(caption, sizeof caption, "Re %.6g, step %" PRId64, scene->reynolds, step);
    if (scene->si)
        snprintf(caption + used, sizeof caption - (size_t)used, ", %.4g s",
                 (double)step * scene->dt);
    return fm_plot_draw(
        &(fm_plot){ scene->desc.width, scene->desc.height,
                    vorticity ? fields->vorticity : fields->speed, scene->outline.levels,
                    (vorticity ? fm_vorticity_scale : fm_speed_scale)(scene), caption },
        image);
}
