/* The passes of a time step, and of its totals. */
#include <math.h>

#include "device/layer_sum.h"
#include "device/scatter.h"
#include "device/texture_sum.h"
#include "jobs/pic/pic.h"

static fm_status compile_kick(fm_device *device, const char *file, bool is_tiled,
                              fm_program **program)
{
    return fm_program_get(device, file, (fm_define[]){ { "TILED", is_tiled }, { 0 } }, program);
}

fm_status fm_pic_compile(fm_device *device)
{
    fm_program *program;
    FM_TRY(fm_check_scatter(device));
    if (device->caps.draw_buffers < 3 || device->caps.loop_limit < 22)
        return FM_FAIL(FM_E_UNSUPPORTED, "pic needs loops and 3 targets");
    FM_TRY(fm_program_get(device, "pic/start.glsl", NULL, &program));
    FM_TRY(compile_kick(device, "pic/push.glsl", false, &program));
    FM_TRY(compile_kick(device, "pic/moments.glsl", false, &program));
    FM_TRY(fm_deposit_compile(device, &program, &program));
    FM_TRY(fm_layer_sum_compile(device, false, &program));
    FM_TRY(fm_texture_sum_compile(device, &program));
    return fm_field_compile(device);
}

fm_status fm_pic_create(fm_device *device, fm_pic **pic, const fm_pic_desc *desc)
{
    fm_pic *made = *pic = calloc(1, sizeof *made);
    if (!made)
        return FM_OUT_OF_MEMORY();
    made->desc = *desc;
    fm_tie_to(device, &made->tie, &made->device);
    FM_TRY(fm_deposit_start(device, &made->charge, desc->cells, fm_pic_particles(desc)));
    FM_TRY(fm_field_start(device, &made->field, desc));
    return fm_particles_start(device, desc, made->particles);
}

void fm_pic_free(fm_pic **pic)
{
    if (!*pic)
        return;
    for (int i = 0; i < FM_MAX_SPECIES; i++)
        fm_grid_free((*pic)->device, &(*pic)->particles[i]);
    fm_deposit_free((*pic)->device, &(*pic)->charge);
    fm_field_free((*pic)->device, &(*pic)->field);
    fm_untie(&(*pic)->tie);
    free(*pic);
    *pic = NULL;
}

fm_status fm_pic_find_field(fm_pic *pic)
{
    if (pic->knows_field)
        return FM_OK;
    fm_progress_start(pic->device, "charge", (double)fm_pic_particles(&pic->desc));
    fm_status status =
        fm_deposit_run(pic->device, &pic->charge, &pic->desc, pic->particles, (float[]){ 1, 0, 0 });
    fm_progress_start(pic->device, NULL, 0);
    FM_TRY(status);
    FM_TRY(fm_field_solve(pic->device, &pic->field, &pic->desc, &pic->charge.sums));
    pic->knows_field = true;
    return FM_OK;
}

/* A pass over a tile of particles, which kicks those in one tile of the field for so many steps. */
static fm_status kick(fm_pic *pic, const char *file, const fm_species *species, fm_tile particles,
                      size_t field_tile, double steps, const fm_texture *target)
{
    const fm_pic_desc *desc = &pic->desc;
    fm_tile field = fm_grid_tile(&pic->field.cells, field_tile);
    float left = (float)field.cells[0].first, bottom = (float)field.cells[1].first;
    int count = fm_particles_in(species, particles);
    fm_pass pass = {
        .inputs = { { "particles", particles.planes }, { "corners", field.planes } },
        .uniforms = { { "cells", { (float)desc->cells[0], (float)desc->cells[1] } },
                      fm_corner_cell(field),
                      { "first_cell", { left, bottom } },
                      { "last_cell",
                        { left + (float)(field.own.width - 1),
                          bottom + (float)(field.own.height - 1) } },
                      { "kick", { (float)(steps * desc->dt * species->charge / species->mass) } },
                      { "drift",
                        { (float)(desc->dt / desc->box[0]), (float)(desc->dt / desc->box[1]) } },
                      { "width", { (float)particles.own.width } },
                      { "particle_count", { (float)count } },
                      fm_fair_chance(pic->steps) },
        .targets = target,
        .target_count = 1,
        .area = fm_whole(target),
        .cost = 5.0 * FM_FETCH_COST * count / target->width / target->height,
    };
    FM_TRY(compile_kick(pic->device, file, pic->field.cells.tile_count > 1, &pass.program));
    return fm_pass_run(pic->device, &pass);
}

/* The texture that it frees is the next tile's target. */
static fm_status push(fm_pic *pic, const fm_species *species, fm_tile tile)
{
    fm_texture pushed;
    fm_status status = fm_texture_new(pic->device, &pushed, tile.own.width, tile.own.height, 4);
    for (size_t i = 0; i < pic->field.cells.tile_count && status == FM_OK; i++)
        status = kick(pic, "pic/push.glsl", species, tile, i, pic->steps ? 1 : 0.5, &pushed);
    if (status == FM_OK)
        fm_texture_swap(tile.planes, &pushed);
    fm_texture_free(pic->device, &pushed);
    return status;
}

fm_status fm_pic_advance(fm_pic *pic, int64_t steps)
{
    for (; steps > 0; steps--) {
        FM_TRY(fm_pic_find_field(pic));
        for (int species = 0; species < FM_MAX_SPECIES; species++)
            for (size_t i = 0; i < pic->particles[species].tile_count; i++)
                FM_TRY(push(pic, &pic->desc.species[species],
                            fm_grid_tile(&pic->particles[species], i)));
        pic->knows_field = false;
        pic->steps++;
    }
    return FM_OK;
}

static fm_status add_moments(fm_pic *pic, const fm_species *species, fm_tile tile,
                             fm_pic_totals *totals)
{
    double sums[4] = { 0 }, mass = species->mass * species->density * pic->desc.box[0] *
                                   pic->desc.box[1] / (double)species->particles;
    fm_texture moments;
    fm_status status = fm_texture_new(pic->device, &moments, tile.own.width / 2,
                                      FM_DIVIDE_UP(tile.own.height, 8), 4);
    for (size_t i = 0; i < pic->field.cells.tile_count && status == FM_OK; i++) {
        status = kick(pic, "pic/moments.glsl", species, tile, i, pic->steps ? 0.5 : 0, &moments);
        if (status == FM_OK)
            status = fm_texture_sum(pic->device, &moments, fm_whole(&moments), sums);
    }
    fm_texture_free(pic->device, &moments);
    totals->kinetic_energy += mass * sums[0] / 2;
    totals->momentum[0] += mass * sums[1];
    totals->momentum[1] += mass * sums[2];
    return status;
}

fm_status fm_pic_measure(fm_pic *pic, fm_pic_totals *totals)
{
    const fm_pic_desc *desc = &pic->desc;
    double cell = desc->box[0] * desc->box[1] / desc->cells[0] / desc->cells[1], grid[4] = { 0 };
    FM_TRY(fm_pic_find_field(pic));
    for (size_t i = 0; i < pic->field.cells.tile_count; i++) {
        fm_tile tile = fm_grid_tile(&pic->field.cells, i);
        FM_TRY(fm_texture_sum(pic->device, &tile.planes[FM_FIELD_TOTALS], tile.own, grid));
    }
    *totals = (fm_pic_totals){ sizeof *totals, .field_energy = grid[0] * cell / 2,
                               .charge = grid[1] * cell };
    for (int species = 0; species < FM_MAX_SPECIES; species++)
        for (size_t i = 0; i < pic->particles[species].tile_count; i++)
            FM_TRY(add_moments(pic, &desc->species[species],
                               fm_grid_tile(&pic->particles[species], i), totals));
    /* Particles that are no longer numbers go missing too, but the energy tells of those. */
    if (isfinite(totals->kinetic_energy) && !(fabs(grid[2] - 1) < 2e-4))
        return FM_FAIL(FM_E_WRONG_ANSWER, "%.3f%% of the particles reached the grid",
                       100 * grid[2]);
    return FM_OK;
}

fm_status fm_pic_read_channel(fm_pic *pic, const fm_grid *grid, int plane, int channel,
                              float *values)
{
    fm_cut stages = fm_cut_up(grid->desc.size[0] * grid->desc.size[1], 1 << 18);
    float(*texels)[4] = calloc((size_t)fm_piece(stages, 0).count, sizeof *texels);
    fm_status status = texels ? FM_OK : FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < stages.count && status == FM_OK; i++) {
        fm_range part = fm_piece(stages, i);
        status = fm_grid_read(pic->device, grid, plane, part.first, (size_t)part.count, texels);
        for (int j = 0; j < part.count; j++)
            *values++ = texels[j][channel];
    }
    free(texels);
    return status;
}
