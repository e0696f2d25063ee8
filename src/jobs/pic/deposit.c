#include "jobs/pic/deposit.h"

#include "device/layer_sum.h"
#include "device/scatter.h"

enum {
    ENOUGH_TEXELS = 1 << 14,
    LONGEST_CHAIN = 512 /* of particles on one texel, on average, before its sum is put aside */
};

fm_status fm_deposit_compile(fm_device *device, fm_program **scatter, fm_program **collect)
{
    FM_TRY(fm_program_for_points(device, "pic/deposit.vert", "pic/deposit.glsl", scatter));
    return fm_program_get(device, "pic/collect.glsl", NULL, collect);
}

fm_status fm_box_grid_new(fm_device *device, fm_grid *grid, const int cells[2], int planes)
{
    return fm_grid_new(device, grid,
                       (fm_grid_desc){ { (size_t)cells[0], (size_t)cells[1] },
                                       planes,
                                       4,
                                       .largest = { fm_tile_side(device), fm_tile_side(device) },
                                       .has_halo = true,
                                       .is_periodic = { true, true } });
}

fm_uniform fm_corner_cell(fm_tile tile)
{
    return (fm_uniform){ "corner_cell",
                         { (float)((int)tile.cells[0].first - tile.own.x),
                           (float)((int)tile.cells[1].first - tile.own.y) } };
}

fm_status fm_deposit_start(fm_device *device, fm_deposit *deposit, const int cells[2],
                           int64_t particles)
{
    int texels = (int)FM_MIN(ENOUGH_TEXELS, particles / 64), side = fm_tile_side(device);
    *deposit = (fm_deposit){
        cells[0] > side ? 1 : fm_power_of_two_within(FM_MIN(texels / cells[0], side) / cells[1])
    };
    FM_TRY(fm_box_grid_new(device, &deposit->stack, (int[]){ cells[0], cells[1] * deposit->copies },
                           1));
    if (deposit->copies > 1)
        FM_TRY(fm_box_grid_new(device, &deposit->corners, cells, 1));
    FM_TRY(fm_box_grid_new(device, &deposit->spare, cells, 1));
    return fm_box_grid_new(device, &deposit->sums, cells, 1);
}

void fm_deposit_free(fm_device *device, fm_deposit *deposit)
{
    fm_grid_free(device, &deposit->stack);
    fm_grid_free(device, &deposit->corners);
    fm_grid_free(device, &deposit->spare);
    fm_grid_free(device, &deposit->sums);
}

static fm_status collect(fm_device *device, fm_deposit *deposit, fm_program *program,
                         const fm_pic_desc *desc, const fm_species *species, bool is_first)
{
    const size_t *cells = deposit->sums.desc.size;
    const fm_grid *corners = deposit->copies > 1 ? &deposit->corners : &deposit->stack;
    double density =
        species->density * (double)cells[0] * (double)cells[1] / (double)species->particles;
    if (deposit->copies > 1)
        FM_TRY(fm_sum_layers(device, false, deposit->stack.textures, deposit->copies,
                             corners->textures, fm_whole(corners->textures)));
    FM_TRY(fm_grid_exchange(device, corners));
    for (size_t i = 0; i < corners->tile_count; i++) {
        fm_pass pass = {
            .program = program,
            .inputs = { { "corners", &corners->textures[i] },
                        { "earlier", is_first ? &device->zero : &deposit->sums.textures[i] } },
            .uniforms = { { "each",
                            { (float)(species->charge * density), 0,
                              (float)(1 / (double)fm_pic_particles(desc)), (float)density } } },
            .targets = &deposit->spare.textures[i],
            .target_count = 1,
            .area = fm_grid_tile(corners, i).own,
            .cost = 6 * FM_FETCH_COST
        };
        FM_TRY(fm_pass_run(device, &pass));
    }
    fm_grid_swap(&deposit->sums, &deposit->spare);
    return FM_OK;
}

static fm_status scatter(fm_device *device, const fm_deposit *deposit, fm_pass *pass, int count)
{
    for (size_t i = 0; i < deposit->stack.tile_count; i++) {
        fm_tile tile = fm_grid_tile(&deposit->stack, i);
        pass->uniforms[0] = fm_corner_cell(tile);
        pass->uniforms[1] = (fm_uniform){ "tile_size",
                                          { (float)tile.planes->width,
                                            (float)tile.planes->height / (float)deposit->copies } };
        pass->targets = tile.planes;
        pass->progress = (double)count / (double)deposit->stack.tile_count;
        FM_TRY(fm_scatter(device, pass, count));
    }
    return FM_OK;
}

fm_status fm_deposit_run(fm_device *device, fm_deposit *deposit, const fm_pic_desc *desc,
                         const fm_grid *particles, const float upward[3])
{
    const size_t *cells = deposit->sums.desc.size;
    fm_pass pass = { .uniforms = { [2] = { "cells", { (float)cells[0], (float)cells[1] } },
                                   { "copies", { (float)deposit->copies } },
                                   { "upward", { upward[0], upward[1], upward[2] } } },
                     .target_count = 1,
                     .cost = 30 * FM_FETCH_COST };
    fm_program *collector;
    FM_TRY(fm_deposit_compile(device, &pass.program, &collector));
    double drawn = 0,
           enough = (double)LONGEST_CHAIN * (double)cells[0] * (double)cells[1] * deposit->copies;
    bool is_first = true;
    for (int species = 0; species < fm_species_count(desc); species++) {
        for (size_t i = 0; i < particles[species].tile_count; i++) {
            fm_tile tile = fm_grid_tile(&particles[species], i);
            int count = fm_particles_in(&desc->species[species], tile);
            if (drawn == 0)
                FM_TRY(fm_grid_clear(device, &deposit->stack));
            pass.inputs[0] = (fm_input){ "particles", tile.planes };
            FM_TRY(scatter(device, deposit, &pass, count));
            drawn += count;
            if (drawn < enough && i + 1 < particles[species].tile_count)
                continue;
            FM_TRY(collect(device, deposit, collector, desc, &desc->species[species], is_first));
            is_first = false;
            drawn = 0;
        }
    }
    return FM_OK;
}
