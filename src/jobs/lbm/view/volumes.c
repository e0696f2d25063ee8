/* The volumes that rays are marched through. */
#include "device/texture_sum.h"
#include "jobs/lbm/lattice.h"
#include "jobs/lbm/scene/outline.h"
#include "jobs/lbm/view/vortices.h"

/* As fine as the texture limit and the memory allow, and a ray has steps for. */
static fm_status plan_volume(fm_device *device, fm_box box, fm_storage storage, fm_volume *v)
{
    const double most_voxels = fmin(6e6, fm_texture_room(device) / 50);
    const int longest = 256, limit = device->caps.max_texture;
    *v = (fm_volume){ box };
    for (bool fits = false; !fits;) {
        double voxels = 1;
        v->stride++;
        fits = true;
        for (int axis = 0; axis < 3; axis++) {
            v->size[axis] = FM_DIVIDE_UP(box.end[axis] - box.first[axis], v->stride);
            fits &= v->size[axis] <= longest;
            voxels *= v->size[axis];
        }
        v->columns = FM_MAX(1, FM_MIN(limit / v->size[0], (int)ceil(sqrt(v->size[2]))));
        fits &= voxels <= fmax(1, most_voxels) && v->size[0] <= limit &&
                v->size[1] * FM_DIVIDE_UP(v->size[2], v->columns) <= limit;
    }
    return fm_texture_new_as(device, &v->corners, v->size[0] * v->columns,
                             v->size[1] * FM_DIVIDE_UP(v->size[2], v->columns), 4, storage);
}

static fm_rect slot_of(const fm_volume *v, int slice)
{
    return (fm_rect){ slice % v->columns * v->size[0], slice / v->columns * v->size[1], v->size[0],
                      v->size[1] };
}

void fm_pass_volume(fm_pass *pass, const fm_volume *v, const fm_texture *texture)
{
    pass->inputs[0] = (fm_input){ "volume", texture };
    pass->uniforms[0] =
        (fm_uniform){ "size", { (float)v->size[0], (float)v->size[1], (float)v->size[2] } };
    pass->uniforms[1] = (fm_uniform){ "columns", { (float)v->columns } };
}

static fm_box around_obstacle(const fm_domain *domain)
{
    fm_box all = fm_whole_box(domain), near = { { INT32_MAX, INT32_MAX, INT32_MAX } };
    FM_EACH_CELL (at, all) {
        for (int axis = 0; axis < 3 && fm_level_at(domain, at) < 1; axis++) {
            near.first[axis] = FM_MIN(near.first[axis], at[axis] - 2);
            near.end[axis] = FM_MAX(near.end[axis], at[axis] + 3);
        }
    }
    return fm_is_empty_box(near) ? all : fm_common_box(near, all);
}

/* Its surface is at a half. */
static void find_corners(const fm_domain *domain, const fm_volume *v, int slice, float *corners)
{
    for (int i = 0; i < 4 * v->size[0] * v->size[1]; i++) {
        int at[3] = { i / 4 % v->size[0] + i % 2, i / 4 / v->size[0] + i / 2 % 2, slice };
        for (int axis = 0; axis < 3; axis++)
            at[axis] = FM_MIN(v->box.end[axis] - 1,
                              v->box.first[axis] + at[axis] * v->stride + v->stride / 2);
        corners[i] = 0.5F - fminf(1, fmaxf(-1, fm_shown_level(domain, at) / FM_LBM_FAR)) / 2;
    }
}

static fm_status upload_body(fm_device *device, const fm_domain *domain, fm_volume *v)
{
    FM_TRY(plan_volume(device, around_obstacle(domain), FM_BYTE, v));
    float *corners = malloc((size_t)v->size[0] * (size_t)v->size[1] * sizeof(float[4]));
    fm_status status = corners ? FM_OK : FM_OUT_OF_MEMORY();
    for (int slice = 0; slice < v->size[2] && status == FM_OK; slice++) {
        find_corners(domain, v, slice, corners);
        status =
            fm_texture_write(device, &v->corners, slot_of(v, slice), corners, (size_t)v->size[0]);
    }
    free(corners);
    return status;
}

/* The part of one slice that is in a tile. */
static fm_status gather(fm_lbm *lbm, const fm_lbm_tile *tile, const fm_volume *v, int slice)
{
    int stride = v->stride, first[3] = { 0, 0, slice * stride }, end[2], place[2];
    if (first[2] < tile->cells.first[2] || first[2] >= tile->cells.end[2])
        return FM_OK;
    fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.fields[FM_WANT_FIELDS]);
    fm_rect slot = slot_of(v, slice);
    fm_lbm_locate(lbm, tile, first, place);
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = FM_DIVIDE_UP(tile->cells.first[axis], stride);
        end[axis] = FM_DIVIDE_UP(tile->cells.end[axis], stride);
    }
    fm_uniform *own = &pass.uniforms[FM_OWN_UNIFORMS];
    own[0] = (fm_uniform){
        "origin", { (float)(place[0] - slot.x * stride), (float)(place[1] - slot.y * stride) }
    };
    own[1] = (fm_uniform){ "across", { (float)stride, 0 } };
    own[2] = (fm_uniform){ "up", { 0, (float)stride } };
    own[3] = (fm_uniform){ "row_gap", { 1, 0 } };
    pass.targets = &v->corners;
    pass.target_count = 1;
    pass.area =
        (fm_rect){ slot.x + first[0], slot.y + first[1], end[0] - first[0], end[1] - first[1] };
    return pass.area.width > 0 ? fm_pass_run(lbm->device, &pass) : FM_OK;
}

static fm_status transform(fm_device *device, const char *file, const fm_volume *v,
                           const fm_texture *source, const fm_texture *target, double speed)
{
    fm_pass pass = { .uniforms[2] = { "per_speed", { (float)(1 / speed) } },
                     .targets = target,
                     .target_count = 1,
                     .area = fm_whole(target),
                     .cost = 12 * FM_FETCH_COST };
    fm_pass_volume(&pass, v, source);
    FM_TRY(fm_program_get(device, file, NULL, &pass.program));
    return fm_pass_run(device, &pass);
}

/* The surface is at twice the mean of Q's positive part, which suits a flow of any size or speed.
 */
fm_status fm_vortices_survey(fm_vortices *vortices, const fm_scene *scene, fm_lbm *lbm)
{
    fm_device *device = lbm->device;
    fm_volume *v = &vortices->flow;
    if (vortices->level > 0 && vortices->steps == lbm->steps)
        return FM_OK;
    if (!vortices->criterion.id) {
        fm_vortices_free(device, vortices);
        if (scene->domain.levels)
            FM_TRY(upload_body(device, &scene->domain, &vortices->body));
        FM_TRY(plan_volume(device, fm_whole_box(&scene->domain), FM_SINGLE, v));
        FM_TRY(
            fm_texture_new(device, &vortices->criterion, v->corners.width, v->corners.height, 4));
    }
    for (int i = 0; i < lbm->tile_count * v->size[2]; i++)
        FM_TRY(gather(lbm, &lbm->tiles[i / v->size[2]], v, i % v->size[2]));
    double sums[4] = { 0 };
    FM_TRY(transform(device, "vortices/criterion.glsl", v, &v->corners, &vortices->criterion,
                     scene->speed));
    FM_TRY(transform(device, "vortices/corners.glsl", v, &vortices->criterion, &v->corners, 1));
    FM_TRY(fm_texture_sum(device, &vortices->criterion, fm_whole(&vortices->criterion), sums));
    vortices->level = fmax(1e-9, 2 * sums[1] / v->size[0] / v->size[1] / v->size[2]);
    vortices->steps = lbm->steps;
    return FM_OK;
}
