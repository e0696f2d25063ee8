/* The public calls for a flow from a scene. */
#include <math.h>
#include <string.h>

#include "jobs/lbm/lattice.h"
#include "jobs/lbm/unstable.h"

static const char the_mask[] = "the obstacle";

static fm_status picture_of_mask(void *user, const char *path, fm_image *image)
{
    const fm_flow_desc *desc = user;
    size_t rows = (size_t)desc->obstacle_height, columns = (size_t)desc->obstacle_width;
    *image = (fm_image){ 0 };
    if (path != the_mask)
        return FM_FAIL(FM_E_ARGUMENT,
                       "only the program reads pictures; give %s as the obstacle's array", path);
    if (desc->obstacle_width < 1 || desc->obstacle_height < 1 ||
        (double)desc->obstacle.bytes != 4 * (double)rows * (double)columns)
        return FM_FAIL(FM_E_ARGUMENT, "the obstacle needs a float for each of its %d x %d cells",
                       desc->obstacle_width, desc->obstacle_height);
    *image =
        (fm_image){ desc->obstacle_width, desc->obstacle_height, 4, malloc(desc->obstacle.bytes) };
    if (!image->pixels)
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < rows * columns; i++) {
        float share =
            ((const float *)desc->obstacle.data)[(rows - 1 - i / columns) * columns + i % columns];
        if (!(share >= 0 && share <= 1))
            return FM_FAIL(FM_E_ARGUMENT,
                           "the obstacle holds %g, and runs from 0 for fluid to 1 for solid",
                           (double)share);
        memset(image->pixels + 4 * i, (int)lroundf(255 * (1 - share)), 3);
        image->pixels[4 * i + 3] = 255;
    }
    return FM_OK;
}

static fm_status start(fm_device *device, fm_flow *flow, const fm_flow_desc *given)
{
    fm_flow_desc desc;
    FM_TRY(fm_read_desc(&desc, sizeof desc, given));
    if (!(desc.reynolds >= 0 && desc.reynolds <= 1e9 && desc.length >= 0 && desc.length <= 1e5 &&
          desc.lattice_speed >= 0 && desc.lattice_speed <= 1e3 && desc.smagorinsky >= 0 &&
          desc.smagorinsky <= 1))
        return FM_FAIL(
            FM_E_ARGUMENT,
            "the Reynolds number, length, lattice speed or Smagorinsky constant is out of range");
    if (desc.width < 0 || desc.height < 0 || !desc.width != !desc.height)
        return FM_FAIL(FM_E_ARGUMENT, "a grid has a positive width and height");
    const fm_scene_changes changes = { desc.reynolds,
                                       desc.width,
                                       desc.height,
                                       desc.obstacle.data ? the_mask : NULL,
                                       .collision = -1,
                                       .staircase = -1,
                                       desc.smagorinsky > 0 ? desc.smagorinsky : -1,
                                       desc.lattice_speed,
                                       desc.length,
                                       .load_picture = picture_of_mask,
                                       &desc,
                                       desc.json };
    FM_TRY(fm_scene_load(desc.scene  ? desc.scene
                         : desc.json ? "scene"
                                     : "tunnel",
                         &changes, &flow->scene));
    FM_TRY(fm_scene_judge(&flow->scene));
    flow->forces.interval = fm_force_interval(&flow->scene);
    flow->scene.desc.expected_steps = fm_flow_last_step(&flow->scene);
    return fm_lbm_new(device, &flow->lbm, &flow->scene.desc);
}

fm_status fm_flow_new(fm_device *device, fm_flow **flow, const fm_flow_desc *desc)
{
    if (!flow)
        return FM_E_ARGUMENT;
    *flow = calloc(1, sizeof **flow);
    fm_status status = *flow ? start(device, *flow, desc) : FM_OUT_OF_MEMORY();
    if (status != FM_OK)
        fm_flow_destroy(flow);
    return fm_note_failure(device, status);
}

void fm_flow_destroy(fm_flow **flow)
{
    if (!flow || !*flow)
        return;
    fm_lbm_destroy(&(*flow)->lbm);
    if ((*flow)->lbm) /* its device is busy */
        return;
    fm_scene_free(&(*flow)->scene);
    free((*flow)->forces.samples);
    free(*flow);
    *flow = NULL;
}

fm_status fm_flow_step(fm_flow *flow, int64_t most)
{
    if (!flow || most < 1)
        return FM_FAIL(FM_E_ARGUMENT, "fm_flow_step needs a flow, and 1 or more steps");
    return fm_flow_advance(flow, most);
}

fm_status fm_flow_set_reynolds(fm_flow *flow, double reynolds)
{
    fm_scene changed = flow->scene;
    changed.reynolds = reynolds;
    changed.desc.viscosity = changed.speed * changed.length / reynolds;
    FM_TRY(fm_scene_judge(&changed));
    flow->scene = changed;
    flow->lbm->desc.viscosity = changed.desc.viscosity;
    flow->settled = false;
    flow->painted_at = flow->lbm->steps;
    return FM_OK;
}

fm_lbm *fm_flow_lattice(const fm_flow *flow)
{
    return flow->lbm;
}

fm_status fm_flow_get_info(const fm_flow *flow, fm_flow_info *info)
{
    if (!flow)
        return FM_E_ARGUMENT;
    const fm_scene *scene = &flow->scene;
    return fm_write_info(info, &(fm_flow_info){ sizeof *info, scene->desc.width, scene->desc.height,
                                                flow->lbm->steps, fm_flow_last_step(scene),
                                                flow->settled && !scene->steps, scene->reynolds,
                                                scene->dx, scene->dt, flow->forces.count,
                                                flow->forces.interval });
}

fm_status fm_flow_get_forces(fm_flow *flow, fm_flow_forces *forces, fm_span history)
{
    if (!flow || !flow->scene.outline.levels ||
        (history.bytes &&
         (!history.data || history.bytes != 2 * flow->forces.count * sizeof(double))))
        return FM_FAIL(FM_E_ARGUMENT,
                       "forces need an obstacle, and their history two doubles for each sample");
    double last[2], coefficient = fm_to_coefficient(&flow->scene),
                    force = fm_to_scene_force(&flow->scene);
    FM_TRY(fm_lbm_force(flow->lbm, last));
    for (size_t i = 0; i < history.bytes / sizeof(double); i++)
        ((double *)history.data)[i] = coefficient * (double)flow->forces.samples[i / 2][i % 2];
    fm_force_summary s = fm_summarise_forces(flow, last);
    return fm_write_info(forces,
                         &(fm_flow_forces){ sizeof *forces, s.mean[0] * force, s.mean[1] * force,
                                            s.mean[0] * coefficient, s.mean[1] * coefficient,
                                            s.strouhal, s.periods });
}

static fm_status copy_field(const fm_flow *flow, const fm_flow_fields *f, fm_flow_field field,
                            fm_span values)
{
    const float *const all[] = { f->velocity, f->density,   f->pressure,
                                 f->speed,    f->vorticity, f->solid };
    size_t bytes = f->cells * sizeof(float) * (field == FM_FLOW_VELOCITY ? 2 : 1);
    if ((unsigned)field >= FM_COUNT(all) || !values.data || values.bytes != bytes)
        return FM_FAIL(FM_E_ARGUMENT,
                       "there is no such field, or the span does not have its %zu bytes", bytes);
    memcpy(values.data, all[field], bytes);
    return fm_scene_judge_result(&flow->scene, fm_highest_speed(&flow->scene, f));
}

fm_status fm_flow_get_field(fm_flow *flow, fm_flow_field field, fm_span values)
{
    if (!flow)
        return FM_E_ARGUMENT;
    fm_flow_fields f;
    fm_status status = fm_flow_read(flow, &f);
    if (status == FM_OK)
        status = copy_field(flow, &f, field, values);
    free(f.velocity);
    return fm_note_failure(flow->lbm->device, status);
}
