#include "sim/pic/pic.h"

#include <math.h>
#include <stdlib.h>

#include "core/scatter.h"
#include "ops/layer_sum.h"
#include "ops/texture_sum.h"

fm_status fm_pic_compile(fm_device *device)
{
    static const char *const files[] = { "pic/start.glsl", "pic/push.glsl", "pic/moments.glsl" };
    fm_program *program;
    FM_TRY(fm_check_scatter(device));
    if (device->caps.draw_buffers < 3 || device->caps.loop_limit < 22)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED, "pic needs loops and 3 targets");
    for (size_t i = 0; i < FM_COUNT(files); i++)
        FM_TRY(fm_program_get(device, files[i], NULL, &program));
    FM_TRY(fm_deposit_compile(device, &program, &program));
    FM_TRY(fm_layer_sum_compile(device, false, &program));
    FM_TRY(fm_texture_sum_compile(device, &program));
    return fm_field_compile(device);
}

fm_status fm_pic_start(fm_pic *pic, fm_device *device, const fm_pic_desc *desc)
{
    *pic = (fm_pic){ device, *desc };
    if (FM_MAX(desc->cells[0], desc->cells[1]) > device->caps.max_texture)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "a side may have %d cells under profile %s", device->caps.max_texture,
                       fm_profile_name(device->profile));
    FM_TRY(fm_deposit_start(&pic->charge, device, desc->cells, fm_pic_particles(desc)));
    FM_TRY(fm_field_start(&pic->field, device, desc));
    return fm_tiles_start(&pic->tiles, device, desc);
}

void fm_pic_free(fm_pic *pic)
{
    fm_tiles_free(&pic->tiles);
    fm_deposit_free(&pic->charge);
    fm_field_free(&pic->field);
}

fm_status fm_pic_find_field(fm_pic *pic)
{
    if (pic->knows_field)
        return FM_OK;
    fm_progress_start(pic->device, "charge", (double)fm_pic_particles(&pic->desc));
    fm_status status = fm_deposit_run(&pic->charge, &pic->desc, &pic->tiles, (float[]){ 1, 0, 0 });
    fm_progress_start(pic->device, NULL, 0);
    FM_TRY(status);
    FM_TRY(fm_field_solve(&pic->field, &pic->desc, &pic->charge.sums));
    pic->knows_field = true;
    return FM_OK;
}

/* A pass over a tile's particles that kicks them for so many steps. */
static fm_status kick(fm_pic *pic, const char *file, const fm_particle_tile *tile, double steps,
                      const fm_texture *target)
{
    const fm_pic_desc *desc = &pic->desc;
    const fm_species *species = &desc->species[tile->species];
    fm_pass pass = {
        .inputs = { { "particles", &tile->texture }, { "corners", pic->field.cells } },
        .uniforms = { { "cells", { (float)desc->cells[0], (float)desc->cells[1] } },
                      { "kick", { (float)(steps * desc->dt * species->charge / species->mass) } },
                      { "drift",
                        { (float)(desc->dt / desc->size[0]), (float)(desc->dt / desc->size[1]) } },
                      { "shape", { (float)tile->texture.width, (float)tile->count } },
                      fm_fair_rounding(pic->device, pic->steps) },
        .targets = target,
        .target_count = 1,
        .area = fm_whole(target),
        .cost = 5.0 * FM_FETCH_COST * tile->count / target->width / target->height,
    };
    FM_TRY(fm_program_get(pic->device, file, NULL, &pass.program));
    return fm_pass_run(pic->device, &pass);
}

/* The tile that it frees is the next one's target. */
static fm_status push(fm_pic *pic, fm_particle_tile *tile)
{
    fm_texture pushed;
    FM_TRY(fm_texture_new(pic->device, &pushed, tile->texture.width, tile->texture.height, 4));
    fm_status status = kick(pic, "pic/push.glsl", tile, pic->steps ? 1 : 0.5, &pushed);
    fm_texture_free(pic->device, &tile->texture);
    tile->texture = pushed;
    return status;
}

fm_status fm_pic_advance(fm_pic *pic, int64_t steps)
{
    for (; steps > 0; steps--) {
        FM_TRY(fm_pic_find_field(pic));
        for (size_t i = 0; i < pic->tiles.count; i++)
            FM_TRY(push(pic, &pic->tiles.tiles[i]));
        pic->knows_field = false;
        pic->steps++;
    }
    return FM_OK;
}

static fm_status sum_moments(fm_pic *pic, const fm_particle_tile *tile, double sums[4])
{
    fm_texture moments;
    FM_TRY(fm_texture_new(pic->device, &moments, tile->texture.width / 2,
                          FM_DIVIDE_UP(tile->texture.height, 8), 4));
    fm_status status = kick(pic, "pic/moments.glsl", tile, pic->steps ? 0.5 : 0, &moments);
    if (status == FM_OK)
        status = fm_texture_sum(pic->device, &moments, moments.width, moments.height, sums);
    fm_texture_free(pic->device, &moments);
    return status;
}

fm_status fm_pic_measure(fm_pic *pic, fm_pic_totals *totals)
{
    const fm_pic_desc *desc = &pic->desc;
    double volume = desc->size[0] * desc->size[1], cell = volume / desc->cells[0] / desc->cells[1],
           grid[4] = { 0 };
    FM_TRY(fm_pic_find_field(pic));
    FM_TRY(fm_texture_sum(pic->device, &pic->field.cells[FM_FIELD_TOTALS], desc->cells[0],
                          desc->cells[1], grid));
    *totals = (fm_pic_totals){ { 0, grid[0] * cell / 2 }, .charge = grid[1] * cell };
    for (size_t i = 0; i < pic->tiles.count; i++) {
        const fm_species *species = &desc->species[pic->tiles.tiles[i].species];
        double sums[4] = { 0 },
               mass = species->mass * species->density * volume / (double)species->particles;
        FM_TRY(sum_moments(pic, &pic->tiles.tiles[i], sums));
        totals->energy.kinetic += mass * sums[0] / 2;
        totals->momentum[0] += mass * sums[1];
        totals->momentum[1] += mass * sums[2];
    }
    /* Particles that are no longer numbers go missing too, but the energy tells of those. */
    if (isfinite(totals->energy.kinetic) && !(fabs(grid[2] - 1) < 2e-4))
        return FM_FAIL(&pic->device->error, FM_E_WRONG_ANSWER,
                       "%.3f%% of the particles reached the grid", 100 * grid[2]);
    return FM_OK;
}

fm_status fm_pic_move_state(fm_pic *pic, const fm_state_stream *stream)
{
    pic->knows_field &= !stream->loads;
    return fm_tiles_move(&pic->tiles, stream);
}

static fm_status read_channel(fm_device *device, const fm_texture *texture, int channel,
                              float *values)
{
    size_t count = (size_t)texture->width * (size_t)texture->height;
    float(*texels)[4] = malloc(count * sizeof *texels);
    fm_status status =
        texels ? fm_texture_read(device, texture, fm_whole(texture), texels, (size_t)texture->width)
               : FM_OUT_OF_MEMORY(&device->error);
    for (size_t i = 0; i < count && status == FM_OK; i++)
        values[i] = texels[i][channel];
    free(texels);
    return status;
}

fm_status fm_pic_read_grids(fm_pic *pic, float *grids)
{
    size_t cells = (size_t)pic->desc.cells[0] * (size_t)pic->desc.cells[1];
    FM_TRY(fm_pic_find_field(pic));
    for (size_t i = 0; i < FM_COUNT(pic->field.cells); i++)
        FM_TRY(read_channel(pic->device, &pic->field.cells[i], i == FM_FIELD_TOTALS,
                            grids + i * cells));
    return FM_OK;
}

/* A grid point shows as the middle of a pixel, and so half a cell higher than it is. */
fm_status fm_pic_deposit_phase_space(fm_pic *pic, fm_deposit *picture, const double speeds[2])
{
    double range = speeds[1] - speeds[0];
    return fm_deposit_run(picture, &pic->desc, &pic->tiles,
                          (float[]){ 0, (float)(1 / range),
                                     (float)(-speeds[0] / range - 0.5 / picture->sums.height) });
}

fm_status fm_pic_read_phase_space(fm_pic *pic, const int cells[2], const double speeds[2],
                                  float *density)
{
    fm_deposit picture;
    fm_status status = fm_deposit_start(&picture, pic->device, cells, 0);
    if (status == FM_OK)
        status = fm_pic_deposit_phase_space(pic, &picture, speeds);
    if (status == FM_OK)
        status = read_channel(pic->device, &picture.sums, 3, density);
    fm_deposit_free(&picture);
    return status;
}
