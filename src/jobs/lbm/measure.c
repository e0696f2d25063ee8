/* Sums over a flow, which are made on the device, a tile at a time. */
#include "device/texture_sum.h"
#include "jobs/lbm/lattice.h"

void fm_move_moment(const double force[3], const double to[3], double moment[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        moment[axis] -= to[next] * force[last] - to[last] * force[next];
    }
}

static fm_status sum_shares(fm_lbm *lbm, const fm_lbm_tile *tile, bool of_moment, double sums[4])
{
    const int *corner = tile->near_obstacle.first;
    int place[2], pitch = tile->place.pitch;
    fm_lbm_locate(lbm, tile, corner, place);
    int slice = fm_is_3d(&lbm->domain) ? place[1] / pitch : 0;
    for (int i = 0; i < 2 && lbm->programs.forces[i]; i++) {
        fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.forces[i]);
        fm_lbm_aim(lbm, tile, tile->near_obstacle, lbm->layout->side, &pass);
        pass.uniforms[FM_OWN_UNIFORMS + 4] =
            (fm_uniform){ "pivot",
                          { (float)place[0], (float)(place[1] - slice * pitch), (float)slice } };
        pass.uniforms[FM_OWN_UNIFORMS + 5] = (fm_uniform){ "wants_moment", { of_moment } };
        FM_TRY(fm_pass_run(lbm->device, &pass));
        FM_TRY(fm_texture_sum(lbm->device, &lbm->scratch, pass.area, sums));
    }
    return FM_OK;
}

/* The device takes the moment about a point nearby, to keep its digits. */
static fm_status add_tile(fm_lbm *lbm, const fm_lbm_tile *tile, double force[3], double moment[3])
{
    double own[4] = { 0 }, turning[4] = { 0 };
    const int *corner = tile->near_obstacle.first;
    FM_TRY(sum_shares(lbm, tile, false, own));
    if (moment && fm_is_3d(&lbm->domain))
        FM_TRY(sum_shares(lbm, tile, true, turning));
    turning[2] = own[3];
    fm_move_moment(own, (double[]){ -corner[0], -corner[1], -corner[2] }, turning);
    for (int axis = 0; axis < 3; axis++) {
        force[axis] += own[axis];
        if (moment)
            moment[axis] += turning[axis];
    }
    return FM_OK;
}

fm_status fm_lbm_measure_force(fm_lbm *lbm, double force[3], double moment[3])
{
    for (int axis = 0; axis < 3; axis++)
        force[axis] = (moment ? moment : force)[axis] = 0;
    for (int i = 0; i < lbm->tile_count; i++)
        if (!fm_is_empty_box(lbm->tiles[i].near_obstacle))
            FM_TRY(add_tile(lbm, &lbm->tiles[i], force, moment));
    /* A look at the whole grid costs several steps, so it takes a reason. */
    const int *size = lbm->domain.size;
    bool is_plausible = fm_length_of(force) < (double)(size[0] + size[1]) * size[2];
    return lbm->diverged || !is_plausible ? fm_lbm_check_sane(lbm) : FM_OK;
}

/* Comparing sums of 4 x 4 cells needs a sixteenth of the memory, and averages out rounding. */
static fm_status compare_tile(fm_lbm *lbm, fm_lbm_tile *tile, fm_texture *now, double sums[4])
{
    fm_rect area;
    FM_TRY(fm_lbm_draw_box(lbm, tile, tile->cells, FM_WANT_FIELDS, &area));
    FM_TRY(fm_texture_shrink(lbm->device, &lbm->scratch, area, now));
    fm_pass pass = { .program = lbm->programs.change,
                     .inputs = { { "now", now },
                                 { "earlier",
                                   tile->earlier.id ? &tile->earlier : &lbm->device->zero } },
                     .targets = &lbm->scratch,
                     .target_count = 1,
                     .area = fm_whole(now),
                     .cost = 3 * FM_FETCH_COST };
    FM_TRY(fm_pass_run(lbm->device, &pass));
    return fm_texture_sum(lbm->device, &lbm->scratch, pass.area, sums);
}

fm_status fm_lbm_measure_change(fm_lbm *lbm, double *change)
{
    FM_TRY(fm_lbm_check_sane(lbm));
    double sums[4] = { 0 };
    bool first = !lbm->tiles->earlier.id;
    for (fm_lbm_tile *tile = lbm->tiles; tile < lbm->tiles + lbm->tile_count; tile++) {
        fm_texture now = { 0 };
        fm_status status = compare_tile(lbm, tile, &now, sums);
        fm_texture_free(lbm->device, &tile->earlier);
        tile->earlier = now;
        FM_TRY(status);
    }
    *change = first ? 1 : sums[0] > 0 ? fmin(1, sqrt(sums[0] / sums[1])) : 0;
    return FM_OK;
}
