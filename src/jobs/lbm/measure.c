/* What can be read from a flow. Sums are made on the device, a tile at a time. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "array/array.h"
#include "device/copy.h"
#include "device/texture_sum.h"
#include "jobs/lbm/lattice.h"

static fm_status draw_to_scratch(fm_lbm *lbm, fm_pass *pass, int width, int height)
{
    pass->targets = &lbm->scratch;
    pass->target_count = 1;
    pass->area = (fm_rect){ 0, 0, width, height };
    return fm_pass_run(lbm->device, pass);
}

fm_status fm_lbm_draw_fields(fm_lbm *lbm, const fm_lbm_tile *tile)
{
    fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.fields);
    return draw_to_scratch(lbm, &pass, tile->cells.width, tile->cells.height);
}

fm_status fm_lbm_check_sane(fm_lbm *lbm)
{
    if (lbm->sane_at == lbm->steps)
        return FM_OK;
    double sums[4] = { 0 };
    for (int i = 0; i < lbm->tile_count && !lbm->diverged; i++) {
        const fm_lbm_tile *tile = &lbm->tiles[i];
        FM_TRY(fm_lbm_draw_fields(lbm, tile));
        FM_TRY(fm_texture_sum(lbm->device, &lbm->scratch,
                              (fm_rect){ 0, 0, tile->cells.width, tile->cells.height }, sums));
        lbm->diverged = sums[3] != 0;
    }
    if (lbm->diverged)
        return FM_FAIL(FM_E_DIVERGED,
                       "the flow diverged by step %" PRId64 "; it was last sound at step %" PRId64,
                       lbm->steps, lbm->sane_at);
    lbm->sane_at = lbm->steps;
    return FM_OK;
}

enum {
    BAND_ROWS = 256
};

static fm_status read_tile(fm_lbm *lbm, const fm_lbm_tile *tile, float (*band)[4], float *velocity,
                           float *density)
{
    static const float still[4] = { 0 };
    FM_TRY(fm_lbm_draw_fields(lbm, tile));
    for (int first_row = 0; first_row < tile->cells.height; first_row += BAND_ROWS) {
        fm_rect area = { 0, first_row, tile->cells.width,
                         FM_MIN(BAND_ROWS, tile->cells.height - first_row) };
        FM_TRY(fm_texture_read(lbm->device, &lbm->scratch, area, *band, (size_t)area.width));
        for (int i = 0; i < area.width * area.height; i++) {
            size_t cell =
                (size_t)(tile->cells.y + area.y + i / area.width) * (size_t)lbm->desc.width +
                (size_t)(tile->cells.x + i % area.width);
            const float *fields = lbm->solid && lbm->solid[cell] ? still : band[i];
            for (size_t axis = 0; velocity && axis < 2; axis++)
                velocity[2 * cell + axis] = fields[axis];
            if (density)
                density[cell] = 1 + fields[2];
        }
    }
    return FM_OK;
}

fm_status fm_lbm_read_fields(fm_lbm *lbm, float *velocity, float *density)
{
    FM_TRY(fm_lbm_check_sane(lbm));
    float(*band)[4] = malloc((size_t)lbm->scratch.width * BAND_ROWS * sizeof *band);
    fm_status status = band ? FM_OK : FM_OUT_OF_MEMORY();
    for (int i = 0; i < lbm->tile_count && status == FM_OK; i++)
        status = read_tile(lbm, &lbm->tiles[i], band, velocity, density);
    free(band);
    return status;
}

fm_tile fm_lbm_scratch_tile(fm_lbm *lbm, int index)
{
    fm_tile tile = fm_grid_tile(lbm->state, (size_t)index);
    tile.own = (fm_rect){ 0, 0, tile.cells[0].count, tile.cells[1].count };
    tile.planes = &lbm->scratch;
    return tile;
}

static fm_status upload_solid(fm_lbm *lbm, fm_lbm_tile *tile)
{
    fm_rect cells = tile->cells;
    float *row = malloc((size_t)cells.width * sizeof *row);
    fm_status status = row ? fm_texture_new_as(lbm->device, &tile->solid, lbm->scratch.width,
                                               lbm->scratch.height, 1, FM_BYTE)
                           : FM_OUT_OF_MEMORY();
    for (int y = 0; y < cells.height && status == FM_OK; y++) {
        for (int x = 0; x < cells.width; x++)
            row[x] = lbm->solid[(cells.y + y) * lbm->desc.width + cells.x + x];
        status =
            fm_texture_write(lbm->device, &tile->solid, (fm_rect){ 0, y, cells.width, 1 }, row, 0);
    }
    if (status != FM_OK)
        fm_texture_free(lbm->device, &tile->solid);
    free(row);
    return status;
}

fm_status fm_lbm_copy_fields(fm_lbm *lbm, fm_array *velocity, fm_array *density)
{
    const size_t shape[] = { (size_t)lbm->desc.height, (size_t)lbm->desc.width, 2 };
    FM_TRY(fm_array_expect(lbm->device, velocity, "velocity", 3, shape));
    FM_TRY(fm_array_expect(lbm->device, density, "density", 2, shape));
    FM_TRY(fm_lbm_check_sane(lbm));
    for (int i = 0; i < lbm->tile_count; i++) {
        fm_lbm_tile *tile = &lbm->tiles[i];
        if (lbm->solid && !tile->solid.id)
            FM_TRY(upload_solid(lbm, tile));
        FM_TRY(fm_lbm_draw_fields(lbm, tile));
        for (int field = 0; field < 2; field++) {
            const fm_array *array = field ? density : velocity;
            fm_copy copy = { FM_COPY_MASKED,
                             lbm->state,
                             array ? &array->grid : NULL,
                             .first_channel = 2 * field,
                             .channel_count = 2 - field,
                             .scale = 1,
                             .offsets = { 0, 0, 1 } };
            if (array)
                FM_TRY(fm_tile_copy(lbm->device, &copy, fm_lbm_scratch_tile(lbm, i),
                                    lbm->solid ? &tile->solid : &lbm->device->zero));
        }
    }
    return FM_OK;
}

fm_status fm_lbm_measure_force(fm_lbm *lbm, double force[2])
{
    double sums[4] = { 0 };
    for (int i = 0; i < 2 * lbm->tile_count; i++) {
        const fm_lbm_tile *tile = &lbm->tiles[i / 2];
        fm_rect box = tile->near_obstacle;
        if (!box.width)
            continue;
        fm_pass pass = fm_lbm_pass(lbm, tile, lbm->programs.forces[i % 2]);
        pass.uniforms[0] = (fm_uniform){ "origin", { (float)box.x, (float)box.y } };
        FM_TRY(draw_to_scratch(lbm, &pass, box.width, box.height));
        FM_TRY(fm_texture_sum(lbm->device, &lbm->scratch, (fm_rect){ 0, 0, box.width, box.height },
                              sums));
    }
    /* A look at the whole grid costs several steps, so it takes a reason. */
    if (lbm->diverged || !(hypot(sums[0], sums[1]) < lbm->desc.width + lbm->desc.height))
        FM_TRY(fm_lbm_check_sane(lbm));
    force[0] = sums[0];
    force[1] = sums[1];
    return FM_OK;
}

/* Comparing sums of 4 x 4 cells needs a sixteenth of the memory, and averages out rounding. */
static fm_status compare_tile(fm_lbm *lbm, fm_lbm_tile *tile, fm_texture *now, double sums[4])
{
    FM_TRY(fm_lbm_draw_fields(lbm, tile));
    FM_TRY(fm_texture_shrink(lbm->device, &lbm->scratch,
                             (fm_rect){ 0, 0, tile->cells.width, tile->cells.height }, now));
    fm_pass pass = { .program = lbm->programs.change,
                     .inputs = { { "now", now },
                                 { "earlier",
                                   tile->earlier.id ? &tile->earlier : &lbm->device->zero } },
                     .cost = 3 * FM_FETCH_COST };
    FM_TRY(draw_to_scratch(lbm, &pass, now->width, now->height));
    return fm_texture_sum(lbm->device, &lbm->scratch, (fm_rect){ 0, 0, now->width, now->height },
                          sums);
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
