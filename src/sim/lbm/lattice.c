/* Cutting the grid into tiles, and giving each its textures. */
#include "sim/lbm/lattice.h"

#include <stdlib.h>

/* How one axis is cut: `count` tiles of `texels` each, the last perhaps fewer. */
typedef struct cut {
    int count, texels, halo;
} cut;

static cut cut_axis(const fm_lbm *lbm, int cells)
{
    enum {
        LARGEST_TILE = 4096
    };
    int side = fm_lbm_variants[lbm->variant].side, texels = FM_DIVIDE_UP(cells, side);
    int room = FM_MIN(fm_widest_of_four(lbm->device), LARGEST_TILE) / side;
    if (texels <= room)
        return (cut){ 1, texels, 0 };
    int each = FM_DIVIDE_UP(texels, FM_DIVIDE_UP(texels, room - 2));
    return (cut){ FM_DIVIDE_UP(texels, each), each, 1 };
}

static fm_status allocate_state(fm_lbm *lbm, fm_lbm_tile *tile, int last_channels)
{
    int count = fm_lbm_variants[lbm->variant].textures;
    for (int i = 0; i < 2 * count; i++) {
        fm_texture *texture = &tile->state[i / count][i % count];
        fm_texture_free(lbm->device, texture);
        FM_TRY(fm_texture_new_as(lbm->device, texture, tile->own.width + 2 * tile->own.x,
                                 tile->own.height + 2 * tile->own.y,
                                 i % count == count - 1 ? last_channels : 4,
                                 lbm->desc.half_storage ? FM_HALF : FM_SINGLE));
        FM_TRY(fm_texture_clear(lbm->device, texture));
    }
    return fm_bind_targets(lbm->device, tile->state[0],
                           lbm->device->caps.float_textures ? count : 1);
}

static fm_status make_tile(fm_lbm *lbm, const fm_lbm_desc *desc, cut across, cut up, int index)
{
    fm_lbm_tile *tile = &lbm->tiles[index];
    int side = fm_lbm_variants[lbm->variant].side;
    int x = index % across.count * across.texels * side,
        y = index / across.count * up.texels * side;
    tile->cells = (fm_rect){ x, y, FM_MIN(across.texels * side, desc->width - x),
                             FM_MIN(up.texels * side, desc->height - y) };
    tile->own = (fm_rect){ across.halo, up.halo, FM_DIVIDE_UP(tile->cells.width, side),
                           FM_DIVIDE_UP(tile->cells.height, side) };
    /* The rest population needs one channel, but some chips draw only to targets of one format. */
    fm_status status = allocate_state(lbm, tile, lbm->variant == FM_LBM_BLOCK ? 4 : 1);
    FM_TRY(status == FM_E_UNSUPPORTED ? allocate_state(lbm, tile, 4) : status);
    return fm_lbm_load_rules(lbm, desc, tile);
}

static fm_status check_memory(fm_lbm *lbm)
{
    const fm_lbm_desc *desc = &lbm->desc;
    double numbers = lbm->variant == FM_LBM_BLOCK ? 6 : 9;
    double mebibytes = (double)desc->width * desc->height *
                       (2 * numbers * (desc->half_storage ? 2 : 4) + 4) / (1 << 20);
    if (mebibytes > lbm->device->caps.memory_mb)
        return FM_FAIL(&lbm->device->error, FM_E_DEVICE_MEMORY,
                       "a grid of %dx%d needs over %.0f MiB, and %s has %d for textures",
                       desc->width, desc->height, mebibytes, lbm->device->name,
                       lbm->device->caps.memory_mb);
    return FM_OK;
}

static fm_status build(fm_lbm *lbm, const fm_lbm_desc *desc)
{
    FM_TRY(check_memory(lbm));
    FM_TRY(fm_lbm_compile(lbm->device, lbm->variant, desc, &lbm->programs));
    cut across = cut_axis(lbm, desc->width), up = cut_axis(lbm, desc->height);
    size_t cells = (size_t)desc->width * (size_t)desc->height;
    const float *levels = desc->obstacle.data;
    lbm->tiles = calloc((size_t)across.count * (size_t)up.count, sizeof *lbm->tiles);
    lbm->solid = levels ? malloc(cells * sizeof *lbm->solid) : NULL;
    if (!lbm->tiles || (levels && !lbm->solid))
        return FM_OUT_OF_MEMORY(&lbm->device->error);
    for (size_t i = 0; levels && i < cells; i++)
        lbm->solid[i] = levels[i] < 0;

    lbm->tiles_across = across.count;
    lbm->tile_count = across.count * up.count;
    for (int i = 0; i < lbm->tile_count; i++)
        FM_TRY(make_tile(lbm, desc, across, up, i));
    return fm_texture_new(lbm->device, &lbm->scratch, lbm->tiles->cells.width,
                          lbm->tiles->cells.height, 4);
}

fm_status fm_lbm_create(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc, int variant)
{
    *lbm = calloc(1, sizeof **lbm);
    if (!*lbm)
        return FM_OUT_OF_MEMORY(&device->error);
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
    tile->near_obstacle = (fm_rect){ 0 };
}

fm_status fm_lbm_change_obstacle(fm_lbm *lbm, const fm_lbm_desc *desc)
{
    if (!lbm->solid)
        lbm->solid = calloc((size_t)desc->width * (size_t)desc->height, sizeof *lbm->solid);
    if (!lbm->solid)
        return FM_OUT_OF_MEMORY(&lbm->device->error);
    for (int i = 0; i < lbm->tile_count; i++) {
        free_rules(lbm, &lbm->tiles[i]);
        FM_TRY(fm_lbm_load_rules(lbm, desc, &lbm->tiles[i]));
    }
    return fm_lbm_update_solid(lbm, desc);
}

static void free_textures(fm_lbm *lbm)
{
    for (fm_lbm_tile *tile = lbm->tiles; tile && tile < lbm->tiles + lbm->tile_count; tile++) {
        for (int i = 0; i < 2 * FM_LBM_MOST_TEXTURES; i++)
            fm_texture_free(lbm->device, &tile->state[i % 2][i / 2]);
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
    fm_untie(&(*lbm)->tie);
    free((*lbm)->tiles);
    free((*lbm)->solid);
    free(*lbm);
    *lbm = NULL;
}
