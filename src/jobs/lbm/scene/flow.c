/* The public calls for a flow from a scene. */
#include <string.h>

#include "jobs/lbm/lattice.h"
#include "jobs/lbm/scene/scene.h"

/* About twenty samples while the fluid passes the obstacle. */
static int64_t sample_interval(const fm_scene *scene)
{
    static const int64_t round_numbers[] = { 100, 50, 20, 10, 5, 2, 1 };
    size_t i = 0;
    while (round_numbers[i] > 1 && (double)round_numbers[i] > scene->length / scene->speed / 19.9)
        i++;
    return round_numbers[i];
}

fm_status fm_flow_load(const char *name, const fm_scene_changes *changes, fm_flow *flow)
{
    *flow = (fm_flow){ .loads.width = FM_LOADS, .change = nan("") };
    FM_TRY(fm_scene_load(name, changes, &flow->scene));
    flow->interval = sample_interval(&flow->scene);
    flow->speed = flow->scene.speed;
    return FM_OK;
}

void fm_flow_free(fm_flow *flow)
{
    fm_lbm_destroy(&flow->lbm);
    fm_scene_free(&flow->scene);
    free(flow->loads.numbers);
    free(flow->readings.numbers);
    flow->loads.numbers = flow->readings.numbers = NULL;
}

static const char the_mask[] = "the obstacle";

typedef struct caller {
    fm_device *device;
    fm_flow_desc desc;
} caller;

static fm_status picture_of_mask(void *user, const char *path, fm_image *image)
{
    const fm_flow_desc *desc = &((const caller *)user)->desc;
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

static fm_status check_fits(void *user, const fm_domain *domain)
{
    return fm_lbm_check_fits(((const caller *)user)->device, domain);
}

static fm_status check_options(const fm_flow_desc *desc, int *up)
{
    if (!(desc->reynolds >= 0 && desc->reynolds <= 1e9 && desc->length >= 0 &&
          desc->length <= 1e5 && desc->lattice_speed >= 0 && desc->lattice_speed <= 1e3 &&
          desc->smagorinsky >= 0 && desc->smagorinsky <= 1))
        return FM_FAIL(
            FM_E_ARGUMENT,
            "the Reynolds number, length, lattice speed or Smagorinsky constant is out of range");
    if (!(fabs(desc->angle) <= 360 && fabs(desc->yaw) <= 360 && desc->area >= 0 &&
          desc->area <= 1e10))
        return FM_FAIL(FM_E_ARGUMENT, "an angle or the area is out of range");
    if (desc->width < 0 || desc->height < 0 || desc->depth < 0 || !desc->width != !desc->height ||
        (desc->depth && !desc->width))
        return FM_FAIL(FM_E_ARGUMENT, "a grid has a positive width and height");
    if (!!desc->obstacle.data + !!desc->body + !!desc->triangles.data > 1)
        return FM_FAIL(FM_E_ARGUMENT, "give one of an obstacle, a body and triangles");
    for (*up = 0; desc->up && strcmp(desc->up, fm_up_names[*up]) != 0;)
        if (!fm_up_names[++*up])
            return FM_FAIL(FM_E_ARGUMENT, "up is one of x, y, z, -x, -y and -z");
    return FM_OK;
}

static fm_status start(caller *c, fm_flow *flow)
{
    const fm_flow_desc *desc = &c->desc;
    fm_scene_changes changes = { { desc->width, desc->height, desc->depth },
                                 desc->reynolds,
                                 desc->lattice_speed,
                                 desc->length,
                                 desc->area,
                                 .has_smagorinsky = desc->smagorinsky > 0,
                                 .smagorinsky = desc->smagorinsky,
                                 .obstacle = desc->body,
                                 .triangles = desc->triangles,
                                 .bytes = desc->body_bytes,
                                 .yaw = desc->yaw,
                                 .has_angle = desc->angle != 0,
                                 .angle = desc->angle,
                                 .json = desc->json,
                                 .host = { picture_of_mask, NULL, check_fits, c } };
    FM_TRY(check_options(desc, &changes.up));
    if (desc->obstacle.data && desc->obstacle_depth) {
        const double size[] = { desc->obstacle_width, desc->obstacle_height, desc->obstacle_depth };
        if (desc->width &&
            (desc->width != size[0] || desc->height != size[1] || desc->depth != size[2]))
            return FM_FAIL(FM_E_ARGUMENT,
                           "an obstacle in three dimensions has the grid's own shape");
        memcpy(changes.size, size, sizeof size);
        changes.shares = desc->obstacle;
    } else if (desc->obstacle.data) {
        changes.obstacle = the_mask;
    }
    FM_TRY(fm_flow_load(desc->scene  ? desc->scene
                        : desc->json ? "scene"
                                     : "tunnel",
                        &changes, flow));
    fm_status status = fm_scene_judge(&flow->scene);
    flow->scene.host = (fm_scene_host){ 0 };
    FM_TRY(status);
    flow->scene.domain.expected_steps = fm_flow_last_step(&flow->scene);
    return fm_lbm_start(c->device, &flow->lbm, &flow->scene.domain);
}

fm_status fm_flow_new(fm_device *device, fm_flow **flow, const fm_flow_desc *desc)
{
    if (!flow)
        return FM_E_ARGUMENT;
    caller c = { device };
    *flow = calloc(1, sizeof **flow);
    fm_status status = !device ? FM_E_ARGUMENT
                       : *flow ? fm_read_desc(&c.desc, sizeof c.desc, desc)
                               : FM_OUT_OF_MEMORY();
    if (status == FM_OK)
        status = start(&c, *flow);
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
    fm_flow_free(*flow);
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
    changed.domain.viscosity = changed.speed * changed.length / reynolds;
    changed.domain.creeps &= reynolds <= flow->scene.reynolds;
    FM_TRY(fm_scene_judge(&changed));
    flow->scene = changed;
    flow->lbm->domain.viscosity = changed.domain.viscosity;
    flow->lbm->domain.creeps = changed.domain.creeps;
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
    const fm_domain *domain = &scene->domain;
    return fm_write_info(
        info, &(fm_flow_info){ sizeof *info, domain->size[0], domain->size[1], flow->lbm->steps,
                               fm_flow_last_step(scene), flow->settled && !scene->steps,
                               scene->reynolds * (flow->speed / scene->speed), scene->dx, scene->dt,
                               flow->loads.count, flow->interval,
                               fm_is_3d(domain) ? domain->size[2] : 0, scene->length * scene->dx,
                               scene->area * pow(scene->dx, domain->dimensions - 1),
                               fm_scene_blockage(scene) });
}

static fm_status find_medium(fm_flow *flow, fm_flow_medium *medium, bool *is_medium)
{
    fm_flow_fields f;
    fm_status status = fm_flow_read(flow, &f);
    *is_medium = status == FM_OK && fm_measure_medium(&flow->scene, &f, medium);
    free(f.velocity);
    return status;
}

fm_status fm_flow_get_medium(fm_flow *flow, fm_flow_medium *medium)
{
    fm_flow_medium found;
    bool is_medium;
    FM_TRY(flow ? find_medium(flow, &found, &is_medium) : FM_E_ARGUMENT);
    return fm_note_failure(
        flow->lbm->device,
        is_medium ? fm_write_info(medium, &found)
                  : FM_FAIL(FM_E_ARGUMENT, "this flow is not driven through a medium"));
}

fm_status fm_flow_get_forces(fm_flow *flow, fm_flow_forces *forces, fm_span history)
{
    if (!flow || !flow->scene.domain.levels ||
        (history.bytes &&
         (!history.data || history.bytes != 2 * flow->loads.count * sizeof(double))))
        return FM_FAIL(FM_E_ARGUMENT,
                       "forces need an obstacle, and their history two doubles for each sample");
    if (flow->scene.speed_is_a_guess)
        FM_TRY(find_medium(flow, &(fm_flow_medium){ 0 }, &(bool){ false }));
    fm_load_summary s;
    FM_TRY(fm_summarise_loads(flow, &s));
    double loads[FM_LOADS], coefficients[FM_LOADS], of_force = fm_to_coefficient(flow, 0);
    for (int i = 0; i < FM_LOADS; i++) {
        loads[i] = s.mean[i] * fm_to_scene_load(&flow->scene, i);
        coefficients[i] = s.mean[i] * fm_to_coefficient(flow, i);
    }
    for (size_t i = 0; i < history.bytes / sizeof(double); i++)
        ((double *)history.data)[i] = of_force * (double)fm_trace_row(&flow->loads, i / 2)[i % 2];
    return fm_write_info(forces,
                         &(fm_flow_forces){ sizeof *forces,
                                            loads[0],
                                            loads[1],
                                            coefficients[0],
                                            coefficients[1],
                                            s.strouhal,
                                            s.periods,
                                            loads[2],
                                            coefficients[2],
                                            { loads[3], loads[4], loads[5] },
                                            { coefficients[3], coefficients[4], coefficients[5] },
                                            of_force * s.uncertainty[0],
                                            of_force * s.uncertainty[1] });
}

static fm_status copy_field(const fm_flow *flow, const fm_flow_fields *f, fm_flow_field field,
                            fm_span values)
{
    const float *const all[] = { f->velocity, f->density,   f->pressure,
                                 f->speed,    f->vorticity, f->solid };
    const fm_domain *domain = &flow->scene.domain;
    bool is_vector = field == FM_FLOW_VELOCITY || (field == FM_FLOW_VORTICITY && fm_is_3d(domain));
    size_t bytes = f->cells * sizeof(float) * (size_t)(is_vector ? domain->dimensions : 1);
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
