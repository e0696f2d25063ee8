#include "sim/pic/deposit.h"

#include "core/scatter.h"
#include "ops/layer_sum.h"

enum {
    ENOUGH_TEXELS = 1 << 14,
    LONGEST_CHAIN = 512 /* of particles on one texel, on average, before its sum is put aside */
};

fm_status fm_deposit_compile(fm_device *device, fm_program **scatter, fm_program **collect)
{
    FM_TRY(fm_program_for_points(device, "pic/deposit.vert", "pic/deposit.glsl", scatter));
    return fm_program_get(device, "pic/collect.glsl", NULL, collect);
}

fm_status fm_deposit_start(fm_deposit *deposit, fm_device *device, const int cells[2],
                           int64_t particles)
{
    int texels = (int)FM_MIN(ENOUGH_TEXELS, particles / 64);
    *deposit =
        (fm_deposit){ device, fm_power_of_two_within(
                                  FM_MIN(texels / cells[0], device->caps.max_texture) / cells[1]) };
    FM_TRY(fm_texture_new(device, &deposit->stack, cells[0], cells[1] * deposit->copies, 4));
    if (deposit->copies > 1)
        FM_TRY(fm_texture_new(device, &deposit->corners, cells[0], cells[1], 4));
    FM_TRY(fm_texture_new(device, &deposit->spare, cells[0], cells[1], 4));
    return fm_texture_new(device, &deposit->sums, cells[0], cells[1], 4);
}

void fm_deposit_free(fm_deposit *deposit)
{
    fm_texture_free(deposit->device, &deposit->stack);
    fm_texture_free(deposit->device, &deposit->corners);
    fm_texture_free(deposit->device, &deposit->spare);
    fm_texture_free(deposit->device, &deposit->sums);
}

static fm_status collect(fm_deposit *deposit, fm_program *program, const fm_pic_desc *desc,
                         const fm_species *species, bool is_first)
{
    fm_texture earlier = deposit->sums;
    double density = species->density * earlier.width * earlier.height / (double)species->particles;
    if (deposit->copies > 1)
        FM_TRY(fm_sum_layers(deposit->device, false, &deposit->stack, deposit->copies,
                             &deposit->corners, fm_whole(&earlier)));
    fm_pass pass = {
        .program = program,
        .inputs = { { "corners", deposit->copies > 1 ? &deposit->corners : &deposit->stack },
                    { "earlier", is_first ? &deposit->device->zero : &earlier } },
        .uniforms = { { "each",
                        { (float)(species->charge * density), 0,
                          (float)(1 / (double)fm_pic_particles(desc)), (float)density } } },
        .targets = &deposit->spare,
        .target_count = 1,
        .area = fm_whole(&earlier),
        .cost = 6 * FM_FETCH_COST
    };
    FM_TRY(fm_pass_run(deposit->device, &pass));
    fm_texture_swap(&deposit->sums, &deposit->spare);
    return FM_OK;
}

fm_status fm_deposit_run(fm_deposit *deposit, const fm_pic_desc *desc,
                         const fm_particle_tiles *tiles, const float upward[3])
{
    fm_pass pass = { .uniforms = { { "cells",
                                     { (float)deposit->sums.width, (float)deposit->sums.height } },
                                   { "copies", { (float)deposit->copies } },
                                   { "upward", { upward[0], upward[1], upward[2] } } },
                     .targets = &deposit->stack,
                     .target_count = 1,
                     .cost = 30 * FM_FETCH_COST };
    fm_program *collector;
    FM_TRY(fm_deposit_compile(deposit->device, &pass.program, &collector));
    int64_t drawn = 0,
            enough = (int64_t)LONGEST_CHAIN * deposit->stack.width * deposit->stack.height;
    bool is_first = true;
    for (size_t i = 0; i < tiles->count; i++) {
        const fm_particle_tile *tile = &tiles->tiles[i];
        if (drawn == 0)
            FM_TRY(fm_texture_clear(deposit->device, &deposit->stack));
        pass.inputs[0] = (fm_input){ "particles", &tile->texture };
        pass.progress = tile->count;
        FM_TRY(fm_scatter(deposit->device, &pass, tile->count));
        drawn += tile->count;
        if (drawn < enough && i + 1 < tiles->count && tile[1].species == tile->species)
            continue;
        FM_TRY(collect(deposit, collector, desc, &desc->species[tile->species], is_first));
        is_first = false;
        drawn = 0;
    }
    return FM_OK;
}
