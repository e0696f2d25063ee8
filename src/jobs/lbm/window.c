/* Looking at some of a tile's cells. */
#include "jobs/lbm/lattice.h"

fm_box fm_common_box(fm_box one, fm_box other)
{
    for (int axis = 0; axis < 3; axis++) {
        one.first[axis] = FM_MAX(one.first[axis], other.first[axis]);
        one.end[axis] = FM_MIN(one.end[axis], other.end[axis]);
    }
    return one;
}

void fm_lbm_locate(const fm_lbm *lbm, const fm_lbm_tile *tile, const int at[3], int place[2])
{
    const int *first = tile->cells.first;
    place[0] = tile->place.own.x * lbm->layout->side + at[0] - first[0];
    place[1] = tile->place.own.y * lbm->layout->side + at[1] - first[1] +
               (at[2] - first[2]) * tile->place.pitch;
}

void fm_lbm_aim(const fm_lbm *lbm, const fm_lbm_tile *tile, fm_box box, int cells, fm_pass *pass)
{
    int low[2], high[2], rows = box.end[1] - box.first[1];
    fm_lbm_locate(lbm, tile, box.first, low);
    fm_lbm_locate(lbm, tile, (int[]){ box.end[0] - 1, box.end[1] - 1, box.first[2] }, high);
    for (int axis = 0; axis < 2; axis++) {
        low[axis] /= cells;
        high[axis] /= cells;
    }
    pass->uniforms[FM_OWN_UNIFORMS] = (fm_uniform){ "origin", { (float)low[0], (float)low[1] } };
    pass->uniforms[FM_OWN_UNIFORMS + 1] = (fm_uniform){ "across", { 1, 0 } };
    pass->uniforms[FM_OWN_UNIFORMS + 2] = (fm_uniform){ "up", { 0, 1 } };
    pass->uniforms[FM_OWN_UNIFORMS + 3] =
        (fm_uniform){ "row_gap", { (float)rows, (float)(tile->place.pitch - rows) } };
    pass->targets = &lbm->scratch;
    pass->target_count = 1;
    pass->area = (fm_rect){ 0, 0, high[0] + 1 - low[0],
                            (high[1] + 1 - low[1]) * (box.end[2] - box.first[2]) };
}

fm_status fm_lbm_draw_box(fm_lbm *lbm, const fm_lbm_tile *tile, fm_box box, fm_wanted wanted,
                          fm_rect *area)
{
    fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.fields[wanted]);
    fm_lbm_aim(lbm, tile, box, 1, &pass);
    *area = pass.area;
    return fm_pass_run(lbm->device, &pass);
}

fm_tile fm_lbm_scratch_tile(fm_lbm *lbm, fm_box box)
{
    int width = box.end[0] - box.first[0],
        rows = (box.end[1] - box.first[1]) * (box.end[2] - box.first[2]);
    return (fm_tile){ { { (size_t)box.first[0], width }, { (size_t)box.first[1], rows } },
                      { 0, 0, width, rows },
                      &lbm->scratch };
}
