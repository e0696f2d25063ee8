/* The passes that let sound leave by the outlets. Nothing in them waits for the device. */
#include "device/texture_sum.h"
#include "jobs/lbm/lattice.h"

fm_status fm_lbm_move_outlets(fm_lbm *lbm, bool to_host, float memory[FM_LBM_SIDES][2])
{
    const fm_texture *state = lbm->outlet_state;
    float rows[3][8] = { { 0 } };
    if (to_host)
        FM_TRY(fm_texture_read(lbm->device, state, fm_whole(state), rows, 2));
    for (int i = 0; i < 2 * FM_LBM_SIDES; i++) {
        float *stored = &rows[i % 2][fm_side_channel(i / 2)], *kept = &memory[i / 2][i % 2];
        *stored = *kept = to_host ? *stored : *kept;
    }
    return to_host ? FM_OK : fm_texture_write(lbm->device, state, fm_whole(state), rows, 2);
}

fm_status fm_lbm_plan_outlets(fm_lbm *lbm, const fm_domain *domain)
{
    for (int side = 0; side < FM_LBM_SIDES; side++)
        lbm->outlets[side] = fm_plan_outlet(domain, side);
    lbm->outlets_are_new = lbm->steps > 0;
    for (int i = 0; i < 2; i++)
        if (!lbm->outlet_state[i].id)
            FM_TRY(fm_texture_new(lbm->device, &lbm->outlet_state[i], 2, 3, 4));
    return fm_lbm_move_outlets(lbm, false, (float[FM_LBM_SIDES][2]){ { 0 } });
}

/* A plane across x would be one long column, which takes many passes to sum. */
static fm_status draw_wave(fm_lbm *lbm, const fm_lbm_tile *tile, int side, fm_box part,
                           fm_texture *wave)
{
    fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.fields[FM_WANT_SOUND]);
    fm_lbm_aim(lbm, tile, part, 1, &pass);
    if (side < FM_LBM_BOTTOM) {
        pass.area = (fm_rect){ 0, 0, part.end[1] - part.first[1], part.end[2] - part.first[2] };
        pass.uniforms[FM_OWN_UNIFORMS + 1] = (fm_uniform){ "across", { 0, 1 } };
        pass.uniforms[FM_OWN_UNIFORMS + 2] = (fm_uniform){ "up", { 0, (float)tile->place.pitch } };
        pass.uniforms[FM_OWN_UNIFORMS + 3].value[1] = 0;
    }
    pass.uniforms[FM_OWN_UNIFORMS + 4] = (fm_uniform){ "outward" };
    pass.uniforms[FM_OWN_UNIFORMS + 4].value[side / 2] = side % 2 ? 1 : -1;
    pass.uniforms[FM_OWN_UNIFORMS + 5] =
        (fm_uniform){ "impedance",
                      { (float)fm_sound_at(&lbm->outlets[side], lbm->steps).impedance } };
    FM_TRY(fm_texture_new(lbm->device, wave, pass.area.width, pass.area.height, 4));
    pass.targets = wave;
    FM_TRY(fm_pass_run(lbm->device, &pass));
    while (wave->width > 1 || wave->height > 1) {
        fm_texture sums;
        fm_status status = fm_texture_shrink(lbm->device, wave, fm_whole(wave), &sums);
        fm_texture_free(lbm->device, wave);
        *wave = sums;
        FM_TRY(status);
    }
    return FM_OK;
}

static fm_status add_wave(fm_lbm *lbm, int side, const fm_texture *wave, bool is_last)
{
    const fm_outlet *outlet = &lbm->outlets[side];
    double is_chosen[8] = { 0 };
    is_chosen[fm_side_channel(side)] = 1;
    const fm_pass pass = {
        .program = lbm->programs.outlet,
        .inputs = { { "outlets", &lbm->outlet_state[0] }, { "wave", wave } },
        .uniforms = { { "is_last_tile", { is_last } },
                      { "per_cell", { (float)(1 / outlet->fluid_cells) } },
                      { "expected", { (float)fm_sound_at(outlet, lbm->steps).expected } },
                      { "forgetting", { lbm->outlets_are_new ? 1 : (float)outlet->forgetting } } },
        .settings = &(fm_setting){ "is_chosen", is_chosen, 8 },
        .setting_count = 1,
        .targets = &lbm->outlet_state[1],
        .target_count = 1,
        .area = fm_whole(lbm->outlet_state),
        .cost = 3 * FM_FETCH_COST
    };
    FM_TRY(fm_pass_run(lbm->device, &pass));
    fm_texture_swap(&lbm->outlet_state[0], &lbm->outlet_state[1]);
    return FM_OK;
}

static fm_status update_outlet(fm_lbm *lbm, int side)
{
    fm_box plane = lbm->outlets[side].plane;
    for (const fm_lbm_tile *tile = lbm->tiles; tile < lbm->tiles + lbm->tile_count; tile++) {
        fm_box part = fm_common_box(plane, tile->cells);
        if (fm_is_empty_box(part))
            continue;
        bool is_last = true;
        for (int axis = 0; axis < 3; axis++)
            is_last &= part.end[axis] == plane.end[axis];
        fm_texture wave = { 0 };
        fm_status status = draw_wave(lbm, tile, side, part, &wave);
        if (status == FM_OK)
            status = add_wave(lbm, side, &wave, is_last);
        fm_texture_free(lbm->device, &wave);
        FM_TRY(status);
    }
    return FM_OK;
}

fm_status fm_lbm_update_outlets(fm_lbm *lbm)
{
    for (int side = 0; side < FM_LBM_SIDES; side++)
        if (lbm->outlets[side].absorbs)
            FM_TRY(update_outlet(lbm, side));
    lbm->outlets_are_new = false;
    return FM_OK;
}
