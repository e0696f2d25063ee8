/* Moving the populations between the host and a variant's layout. */
#include <stdlib.h>
#include <string.h>

#include "jobs/lbm/lattice.h"

enum {
    BAND_ROWS = 64,
    REST = FM_LBM_WAYS,
    DENSITY
};

/* Which of a texel's cells, and which of that cell's numbers, a channel holds. */
typedef struct slot {
    int x, y, number;
} slot;

/* These follow glsl/lbm/layout_cell.glsl and layout_block.glsl. */
static slot slot_of(const fm_lbm *lbm, int texture, int channel)
{
    if (lbm->variant != FM_LBM_BLOCK)
        return (slot){ 0, 0, texture < 2 ? 4 * texture + channel : REST };
    int cell = texture < 4 ? (texture + 4 - channel % 2) % 4 : channel;
    int number = texture == 5   ? DENSITY
                 : texture == 4 ? 4 + channel
                 : channel < 2  ? texture
                                : 4 + (texture + 1 + channel) % 4;
    return (slot){ fm_lbm_ways[4 + cell][0] > 0, fm_lbm_ways[4 + cell][1] > 0, number };
}

static float *number_in(fm_lbm_cell *cell, int number)
{
    return number == DENSITY ? &cell->density
           : number == REST  ? &cell->rest
                             : &cell->moving[number];
}

/* The same recovery as the shader's, for the cell that has `turns` as its number in the block. */
static void recover(fm_lbm_cell *cell, int turns)
{
    float *axes = cell->moving, *diagonals = cell->moving + 4;
    float e = axes[turns], n = axes[(turns + 1) % 4];
    float ne = diagonals[turns], nw = diagonals[(turns + 1) % 4], se = diagonals[(turns + 3) % 4];
    float sw = (cell->density - 6 * (e + n) + 15 * ne + 3 * (nw + se)) / 9;
    diagonals[(turns + 2) % 4] = sw;
    axes[(turns + 2) % 4] = e - 2 * (ne - sw - nw + se);
    axes[(turns + 3) % 4] = n - 2 * (ne - sw + nw - se);
}

static void complete(const fm_lbm *lbm, fm_lbm_cell *cell, size_t x, size_t y)
{
    static const int turns[2][2] = { { 2, 3 }, { 1, 0 } };
    if (lbm->variant == FM_LBM_BLOCK)
        recover(cell, turns[y % 2][x % 2]);
    float moving = 0;
    for (int way = 0; way < FM_LBM_WAYS; way++)
        moving += cell->moving[way];
    if (lbm->variant == FM_LBM_BLOCK)
        cell->rest = cell->density - moving;
    else
        cell->density = cell->rest + moving;
}

/* Rows of the grid, on their way to or from the device. */
typedef struct band {
    fm_lbm *lbm;
    bool to_host;
    fm_lbm_visitor visit;
    void *user;
    int y, height;
    fm_lbm_cell *cells;
    float *texels;
} band;

static fm_status move_texture(const band *b, const fm_lbm_tile *tile, int index)
{
    fm_lbm *lbm = b->lbm;
    const fm_texture *texture = &tile->state[lbm->current][index];
    int side = fm_lbm_variants[lbm->variant].side;
    float scale = lbm->desc.half_storage ? FM_LBM_HALF_SCALE : 1;
    fm_rect area = { tile->own.x, tile->own.y + (b->y - tile->cells.y) / side, tile->own.width,
                     FM_DIVIDE_UP(b->height, side) };
    if (b->to_host)
        FM_TRY(fm_texture_read(lbm->device, texture, area, b->texels, (size_t)area.width));
    for (int channel = 0; channel < texture->channels; channel++) {
        slot s = slot_of(lbm, index, channel);
        float *stored = b->texels + channel;
        for (int y = s.y; y < area.height * side; y += side) {
            for (int x = s.x; x < area.width * side; x += side, stored += texture->channels) {
                fm_lbm_cell padding = { { 0 } }, *cell = &padding;
                if (x < tile->cells.width && y < b->height)
                    cell = &b->cells[y * lbm->desc.width + tile->cells.x + x];
                if (b->to_host)
                    *number_in(cell, s.number) = *stored / scale;
                else
                    *stored = *number_in(cell, s.number) * scale;
            }
        }
    }
    return b->to_host ? FM_OK
                      : fm_texture_write(lbm->device, texture, area, b->texels, (size_t)area.width);
}

static fm_status move_band(band *b, const fm_lbm_tile *row_of_tiles)
{
    size_t width = (size_t)b->lbm->desc.width;
    size_t first = (size_t)b->y * width, count = (size_t)b->height * width;
    if (!b->to_host)
        FM_TRY(b->visit(b->user, b->cells, first, count));
    for (int tile = 0; tile < b->lbm->tiles_across; tile++)
        for (int index = 0; index < fm_lbm_variants[b->lbm->variant].textures; index++)
            FM_TRY(move_texture(b, &row_of_tiles[tile], index));
    if (!b->to_host)
        return FM_OK;
    for (size_t i = 0; i < count; i++)
        complete(b->lbm, &b->cells[i], i % width, i / width);
    return b->visit(b->user, b->cells, first, count);
}

static fm_status for_each_band(band b, fm_status (*move)(band *b, const fm_lbm_tile *row_of_tiles))
{
    fm_lbm *lbm = b.lbm;
    b.cells = calloc((size_t)lbm->desc.width * BAND_ROWS, sizeof *b.cells);
    b.texels = malloc((size_t)lbm->tiles->own.width * BAND_ROWS * sizeof(float[4]));
    fm_status status = b.cells && b.texels ? FM_OK : FM_OUT_OF_MEMORY();
    for (int first = 0; first < lbm->tile_count; first += lbm->tiles_across) {
        int top = lbm->tiles[first].cells.y + lbm->tiles[first].cells.height;
        for (; b.y < top && status == FM_OK; b.y += b.height) {
            b.height = FM_MIN(BAND_ROWS, top - b.y);
            status = move(&b, &lbm->tiles[first]);
        }
    }
    free(b.cells);
    free(b.texels);
    return status;
}

fm_status fm_lbm_save_state(fm_lbm *lbm, fm_lbm_visitor visit, void *user)
{
    FM_TRY(fm_lbm_check_sane(lbm));
    return for_each_band((band){ lbm, true, visit, user }, move_band);
}

fm_status fm_lbm_load_state(fm_lbm *lbm, fm_lbm_visitor visit, void *user)
{
    FM_TRY(for_each_band((band){ lbm, false, visit, user }, move_band));
    lbm->diverged = false;
    lbm->sane_at = lbm->steps;
    return fm_grid_exchange(lbm->device, &lbm->state[lbm->current]);
}

typedef struct new_obstacle {
    bool *solid;
    const float *levels;
} new_obstacle;

static fm_status still_changed_cells(void *user, fm_lbm_cell *cells, size_t first, size_t count)
{
    const new_obstacle *o = user;
    for (size_t i = first; i < first + count; i++) {
        if (o->solid[i] != (o->levels[i] < 0))
            cells[i - first] = (fm_lbm_cell){ { 0 } };
        o->solid[i] = o->levels[i] < 0;
    }
    return FM_OK;
}

/* Only a band that changes makes the round trip. */
static fm_status update_band(band *b, const fm_lbm_tile *row_of_tiles)
{
    const new_obstacle *o = b->user;
    size_t width = (size_t)b->lbm->desc.width;
    bool changes = false;
    for (size_t i = (size_t)b->y * width; i < (size_t)(b->y + b->height) * width; i++)
        changes |= o->solid[i] != (o->levels[i] < 0);
    for (int trip = 0; changes && trip < 2; trip++) {
        b->to_host = trip == 0;
        FM_TRY(move_band(b, row_of_tiles));
    }
    return FM_OK;
}

fm_status fm_lbm_update_solid(fm_lbm *lbm, const fm_lbm_desc *desc)
{
    new_obstacle obstacle = { lbm->solid, desc->obstacle.data };
    FM_TRY(for_each_band((band){ lbm, true, still_changed_cells, &obstacle }, update_band));
    return fm_grid_exchange(lbm->device, &lbm->state[lbm->current]);
}

typedef struct fields {
    const fm_lbm *lbm;
    const float *velocity, *density;
} fields;

static fm_status fill_with_equilibrium(void *user, fm_lbm_cell *cells, size_t first, size_t count)
{
    const fields *given = user;
    const double *force = given->lbm->desc.force;
    memset(cells, 0, count * sizeof *cells);
    for (size_t i = first; i < first + count; i++, cells++) {
        if (given->lbm->solid && given->lbm->solid[i])
            continue;
        double u = given->velocity ? (double)given->velocity[2 * i] : 0;
        double v = given->velocity ? (double)given->velocity[2 * i + 1] : 0;
        cells->density = given->density ? given->density[i] - 1 : 0;
        double base = (double)cells->density - 1.5 * (u * u + v * v);
        cells->rest = (float)(4 * base / 9);
        for (int way = 0; way < FM_LBM_WAYS; way++) {
            const int *e = fm_lbm_ways[way];
            double along = e[0] * u + e[1] * v, pushed = (e[0] * force[0] + e[1] * force[1]) / 2;
            cells->moving[way] =
                (float)(fm_lbm_weight(way) * (base + 3 * (along + pushed) + 4.5 * along * along));
        }
    }
    return FM_OK;
}

fm_status fm_lbm_write_fields(fm_lbm *lbm, const float *velocity, const float *density)
{
    return fm_lbm_load_state(lbm, fill_with_equilibrium, &(fields){ lbm, velocity, density });
}
