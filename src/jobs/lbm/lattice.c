/* Making and freeing a flow's textures. */
#include "jobs/lbm/lattice.h"

#include <stdlib.h>

static fm_status make_state(fm_lbm *lbm, int last_channels)
{
    fm_grid_desc desc = fm_lbm_grid(lbm->device, lbm->variant, &lbm->desc);
    desc.last_channels = last_channels;
    for (int copy = 0; copy < 2; copy++) {
        fm_grid_free(lbm->device, &lbm->state[copy]);
        FM_TRY(fm_grid_new(lbm->device, &lbm->state[copy], desc));
        FM_TRY(fm_grid_clear(lbm->device, &lbm->state[copy]));
    }
    return fm_gl_bind_targets(&lbm->device->gl, lbm->state->textures,
                              lbm->device->caps.float_textures ? desc.planes : 1);
}

static fm_status make_tile(fm_lbm *lbm, const fm_lbm_desc *desc, size_t index)
{
    fm_tile tile = fm_grid_tile(&lbm->state[0], index);
    lbm->tiles[index] =
        (fm_lbm_tile){ { (int)tile.cells[0].first, (int)tile.cells[1].first, tile.cells[0].count,
                         tile.cells[1].count },
                       tile.own,
                       { tile.planes, fm_grid_tile(&lbm->state[1], index).planes } };
    return fm_lbm_load_rules(lbm, desc, &lbm->tiles[index]);
}

static fm_status build(fm_lbm *lbm, const fm_lbm_desc *desc)
{
    double numbers = lbm->variant == FM_LBM_BLOCK ? 6 : 9;
    FM_TRY(fm_check_room(lbm->device, (double)desc->width * desc->height *
                                          (2 * numbers * (desc->half_storage ? 2 : 4) + 4)));
    FM_TRY(fm_lbm_compile(lbm->device, lbm->variant, desc, &lbm->programs));
    /* The rest population needs one channel, but some chips draw only to targets of one format. */
    fm_status status = make_state(lbm, lbm->variant == FM_LBM_BLOCK ? 4 : 1);
    FM_TRY(status == FM_E_UNSUPPORTED ? make_state(lbm, 4) : status);
    size_t cells = (size_t)desc->width * (size_t)desc->height;
    const float *levels = desc->obstacle.data;
    lbm->tiles = calloc(lbm->state->tile_count, sizeof *lbm->tiles);
    lbm->solid = levels ? malloc(cells * sizeof *lbm->solid) : NULL;
    if (!lbm->tiles || (levels && !lbm->solid))
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; levels && i < cells; i++)
        lbm->solid[i] = levels[i] < 0;

    lbm->tiles_across = (int)lbm->state->cuts[0].count;
    lbm->tile_count = (int)lbm->state->tile_count;
    for (int i = 0; i < lbm->tile_count; i++)
        FM_TRY(make_tile(lbm, desc, (size_t)i));
    return fm_texture_new(lbm->device, &lbm->scratch, lbm->tiles->cells.width,
                          lbm->tiles->cells.height, 4);
}

fm_status fm_lbm_create(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc, int variant)
{
    *lbm = calloc(1, sizeof **lbm);
    if (!*lbm)
        return FM_OUT_OF_MEMORY();
    (*lbm)->desc = *desc;
    (*lbm)->desc.obstacle = (fm_span){ 0 };
    (*lbm)->variant = variant;
    fm_tie_to(device, &(*lbm)->tie, &(*lbm)->device);
    fm_status status = build(*lbm, desc);
    if (status != FM_OK)
        fm_lbm_free(lbm);
    return status;
}

static void free_rules(fm_lbm *lbm, fm_lbm_tile *tile)
{
    for (int i = 0; i < FM_LBM_RULE_TEXTURES; i++)
        fm_texture_free(lbm->device, &tile->rules[i]);
    fm_texture_free(lbm->device, &tile->rule_places);
    fm_texture_free(lbm->device, &tile->solid);
    tile->near_obstacle = (fm_rect){ 0 };
}

fm_status fm_lbm_change_obstacle(fm_lbm *lbm, const fm_lbm_desc *desc)
{
    if (!lbm->solid)
        lbm->solid = calloc((size_t)desc->width * (size_t)desc->height, sizeof *lbm->solid);
    if (!lbm->solid)
        return FM_OUT_OF_MEMORY();
    for (int i = 0; i < lbm->tile_count; i++) {
        free_rules(lbm, &lbm->tiles[i]);
        FM_TRY(fm_lbm_load_rules(lbm, desc, &lbm->tiles[i]));
    }
    return fm_lbm_update_solid(lbm, desc);
}

static void free_textures(fm_lbm *lbm)
{
    for (fm_lbm_tile *tile = lbm->tiles; tile && tile < lbm->tiles + lbm->tile_count; tile++) {
        free_rules(lbm, tile);
        fm_texture_free(lbm->device, &tile->earlier);
    }
    fm_texture_free(lbm->device, &lbm->scratch);
}

void fm_lbm_free(fm_lbm **lbm)
{
    if (!*lbm)
        return;
    if ((*lbm)->device)
        free_textures(*lbm);
    fm_grid_free((*lbm)->device, &(*lbm)->state[0]);
    fm_grid_free((*lbm)->device, &(*lbm)->state[1]);
    fm_untie(&(*lbm)->tie);
    free((*lbm)->tiles);
    free((*lbm)->solid);
    free(*lbm);
    *lbm = NULL;
}
