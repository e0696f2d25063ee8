/* A flow that is driven through a porous medium, and Darcy's law for it. */
#include "jobs/lbm/boundary.h"
#include "jobs/lbm/scene/scene.h"

static int walls_around(const fm_domain *domain, const int at[3])
{
    int walls = 0;
    for (int side = 0; side < 2 * domain->dimensions; side++) {
        int axis = side / 2, way = fm_way_along(axis), source[3];
        way = side % 2 ? fm_opposite_way(way) : way;
        fm_find_source(domain, at, way, source);
        walls += source[axis] == at[axis]
                     ? domain->sides[side].type == FM_LBM_WALL
                     : fm_is_solid(domain, source) || fm_cut_at(domain, at, way) > 0;
    }
    return walls;
}

double fm_pore_size(const fm_domain *domain)
{
    fm_box all = fm_whole_box(domain);
    double walls = 0, fluid = (double)fm_fluid_cells_in(domain, all);
    FM_EACH_CELL (at, all)
        walls += fm_is_solid(domain, at) ? 0 : walls_around(domain, at);
    return fmax(1, fmin(2 * fluid / fmax(1, walls),
                        FM_MAX(domain->size[0], FM_MAX(domain->size[1], domain->size[2]))));
}

double fm_useful_gradient(const fm_domain *domain, double gradient[3])
{
    const fm_lbm_3d_side *low = domain->sides;
    for (int axis = 0; axis < 3; axis++, low += 2) {
        bool is_open = low->type == FM_LBM_OUTLET && low[1].type == FM_LBM_OUTLET;
        gradient[axis] =
            is_open || low->type == FM_LBM_PERIODIC
                ? domain->force[axis] + (low->pressure - low[1].pressure) / domain->size[axis]
                : 0;
    }
    return fm_length_of(gradient);
}

static void find_mean_velocity(const fm_domain *domain, const fm_flow_fields *f, double mean[3])
{
    size_t dimensions = (size_t)domain->dimensions;
    mean[0] = mean[1] = mean[2] = 0;
    for (size_t i = 0; i < dimensions * f->cells; i++)
        mean[i % dimensions] += (double)f->velocity[i] / (double)f->cells;
}

double fm_mean_speed(const fm_scene *scene, const fm_flow_fields *fields)
{
    double mean[3];
    find_mean_velocity(&scene->domain, fields, mean);
    return fm_length_of(mean);
}

static double mean_pressure(const fm_domain *domain, const fm_flow_fields *f, int side)
{
    fm_box face = fm_side_box(domain, side);
    double sum = 0;
    FM_EACH_CELL (at, face)
        sum += (double)f->pressure[fm_cell_number(domain->size, at)];
    return sum / fmax(1, (double)fm_fluid_cells_in(domain, face));
}

/* A stream from an inlet is driven through its obstacle if there is next to no straight way past.
 */
static double find_gradient(const fm_scene *scene, const fm_flow_fields *f, double gradient[3])
{
    const fm_domain *domain = &scene->domain;
    if (fm_is_driven(domain))
        return fm_useful_gradient(domain, gradient);
    if (domain->sides[FM_LBM_LEFT].type != FM_LBM_INLET ||
        domain->sides[FM_LBM_RIGHT].type != FM_LBM_OUTLET || fm_scene_blockage(scene) < 0.9)
        return 0;
    double fall = mean_pressure(domain, f, FM_LBM_LEFT) - mean_pressure(domain, f, FM_LBM_RIGHT);
    gradient[0] = domain->force[0] + fall / fm_pressure_unit(scene) / (domain->size[0] - 1);
    return fabs(gradient[0]);
}

bool fm_measure_medium(const fm_scene *scene, const fm_flow_fields *f, fm_flow_medium *medium)
{
    const fm_domain *domain = &scene->domain;
    double gradient[3] = { 0 }, velocity[3], drive = find_gradient(scene, f, gradient);
    if (drive == 0)
        return false;
    double speed = 0, fluid = 0;
    int main_axis = 0;
    find_mean_velocity(domain, f, velocity);
    for (int axis = 0; axis < 3; axis++) {
        speed += velocity[axis] * gradient[axis] / drive;
        main_axis = fabs(gradient[axis]) > fabs(gradient[main_axis]) ? axis : main_axis;
    }
    for (size_t i = 0; i < f->cells; i++)
        fluid += domain->levels ? fmin(1, fmax(0, 0.5 + (double)domain->levels[i])) : 1;
    double section =
        (double)f->cells / domain->size[main_axis] * pow(scene->dx, domain->dimensions - 1);
    *medium = (fm_flow_medium){ sizeof *medium, fluid / (double)f->cells,
                                velocity[main_axis] * copysign(section, gradient[main_axis]),
                                domain->viscosity * speed / fm_speed_unit(scene) / drive *
                                    pow(scene->dx, 2) };
    return true;
}
