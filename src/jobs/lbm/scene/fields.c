/* A flow's fields, in the scene's units. */
#include "jobs/lbm/scene/scene.h"

/* A centred difference, or a one-sided one at a side. */
static float slope(const int size[3], const float *velocity, int components, const int at[3],
                   int component, int axis)
{
    ptrdiff_t stride = components, ahead = at[axis] + 1 < size[axis], behind = at[axis] > 0;
    for (int lower = 0; lower < axis; lower++)
        stride *= size[lower];
    const float *here = velocity + (size_t)components * fm_cell_number(size, at) + component;
    return (here[ahead * stride] - here[-behind * stride]) / (float)(ahead + behind);
}

float fm_curl(const int size[3], const float *velocity, int components, const int at[3], int axis)
{
    int next = (axis + 1) % 3, last = (axis + 2) % 3;
    return slope(size, velocity, components, at, last, next) -
           slope(size, velocity, components, at, next, last);
}

double fm_speed_of(const float *velocity, int components)
{
    double u[3] = { 0 };
    for (int axis = 0; axis < components; axis++)
        u[axis] = (double)velocity[axis];
    return fm_length_of(u);
}

static void derive(const fm_scene *scene, fm_flow_fields *f)
{
    const fm_domain *domain = &scene->domain;
    size_t dimensions = (size_t)domain->dimensions, i = 0;
    float to_speed = (float)fm_speed_unit(scene), *curl = f->vorticity;
    for (size_t j = 0; j < dimensions * f->cells; j++)
        f->velocity[j] *= to_speed;
    fm_box all = fm_whole_box(domain);
    FM_EACH_CELL (at, all) {
        const float *u = &f->velocity[dimensions * i];
        f->pressure[i] = f->density[i] / 3 * (float)fm_pressure_unit(scene);
        f->density[i] = (1 + f->density[i]) * (float)scene->density;
        f->speed[i] = (float)fm_speed_of(u, domain->dimensions);
        f->solid[i++] = fm_is_solid(domain, at);
        for (int axis = fm_is_3d(domain) ? 0 : 2; axis < 3; axis++)
            *curl++ =
                fm_curl(domain->size, f->velocity, domain->dimensions, at, axis) / (float)scene->dx;
    }
}

fm_status fm_flow_read(fm_flow *flow, fm_flow_fields *f)
{
    const fm_scene *scene = &flow->scene;
    size_t cells = fm_cell_count(&scene->domain), dimensions = (size_t)scene->domain.dimensions;
    float *all = calloc(cells, (dimensions == 3 ? 10 : 7) * sizeof *all);
    *f = (fm_flow_fields){ .velocity = all };
    if (!all)
        return FM_OUT_OF_MEMORY();
    float *scalars = all + dimensions * cells;
    *f = (fm_flow_fields){ cells,
                           all,
                           scalars,
                           scalars + cells,
                           scalars + 2 * cells,
                           .solid = scalars + 3 * cells,
                           .vorticity = scalars + 4 * cells };
    FM_TRY(fm_lbm_look(flow->lbm, fm_whole_box(&scene->domain), f->velocity, f->density));
    derive(scene, f);
    if (scene->speed_is_a_guess)
        flow->speed = fmax(1e-30, fm_mean_speed(scene, f) / fm_speed_unit(scene));
    return FM_OK;
}

double fm_highest_speed(const fm_scene *scene, const fm_flow_fields *fields)
{
    float fastest = 0;
    for (size_t i = 0; i < fields->cells; i++)
        fastest = FM_MAX(fastest, fields->speed[i]);
    return (double)fastest / fm_speed_unit(scene);
}
