/* Making and freeing a flow's textures. */
#include "jobs/lbm/lattice.h"

static double bytes_needed(const fm_device *device, const fm_domain *domain, int variant)
{
    const double rule_place = 4, earlier = 1, scratch = 16;
    fm_grid plan = fm_grid_plan(device, fm_lbm_grid(device, variant, domain));
    double cells = 1, stored = 1, largest_tile = 1;
    for (int axis = 0; axis < 3; axis++) {
        double each = (double)fm_piece(plan.cuts[axis], 0).count;
        cells *= domain->size[axis];
        stored *= (double)plan.cuts[axis].count * (each + 2 * plan.halo[axis]);
        largest_tile *= each;
    }
    return fm_grid_bytes(device, &plan) + rule_place * stored + earlier * cells +
           scratch * largest_tile;
}

/* With a little to spare, for an obstacle's rules and the pictures. */
static fm_domain largest_like(const fm_device *device, const fm_domain *domain, int variant)
{
    double room = 0.9 * fmin(fm_texture_room(device), (double)(SIZE_MAX / 2));
    fm_domain smaller = *domain;
    for (double scale = 1, cells = HUGE_VAL;
         scale > 1e-5 &&
         (cells > FM_LBM_MOST_CELLS || bytes_needed(device, &smaller, variant) > room);
         scale *= 0.99) {
        cells = 1;
        for (int axis = 0; axis < domain->dimensions; axis++) {
            smaller.size[axis] = FM_MAX(2, 2 * (int)(domain->size[axis] * scale / 2));
            cells *= smaller.size[axis];
        }
    }
    return smaller;
}

fm_status fm_lbm_check_room(const fm_device *device, const fm_domain *domain, int variant)
{
    fm_status status = fm_check_room(device, bytes_needed(device, domain, variant));
    status = status == FM_OK ? fm_check_cell_count(domain) : status;
    if (status == FM_OK)
        return FM_OK;
    fm_domain smaller = largest_like(device, domain, variant);
    fm_message reason = *fm_error();
    fm_message_add(&reason, ". The largest grid of this shape that fits is about %s",
                   fm_size_words(&smaller).text);
    fm_domain halved = *domain;
    halved.half_storage = true;
    if (!domain->half_storage && fm_lbm_check_suits(device, variant, &halved) == FM_OK) {
        halved = largest_like(device, &halved, variant);
        fm_message_add(&reason, ", or %s in half storage", fm_size_words(&halved).text);
    }
    return FM_FAIL(status, "%s", reason.text);
}

static fm_status make_state(fm_lbm *lbm, fm_grid_desc desc)
{
    fm_grid_free(lbm->device, &lbm->state);
    FM_TRY(fm_grid_new(lbm->device, &lbm->state, desc));
    FM_TRY(fm_grid_clear(lbm->device, &lbm->state));
    return fm_gl_bind_targets(&lbm->device->gl, lbm->state.textures,
                              lbm->device->caps.float_textures ? lbm->layout->stages->targets : 1);
}

static void free_rules(fm_lbm *lbm, fm_lbm_tile *tile)
{
    for (int i = 0; i < FM_LBM_RULE_TEXTURES; i++)
        fm_texture_free(lbm->device, &tile->rules[i]);
    fm_texture_free(lbm->device, &tile->rule_places);
    fm_texture_free(lbm->device, &tile->solid);
}

static fm_status load_boundaries(fm_lbm *lbm, const fm_domain *domain)
{
    FM_TRY(fm_lbm_plan_outlets(lbm, domain));
    fm_boundary boundary;
    fm_status status = fm_boundary_start(&boundary, domain);
    for (int i = 0; i < lbm->tile_count && status == FM_OK; i++) {
        free_rules(lbm, &lbm->tiles[i]);
        fm_lbm_describe_sides(lbm, &lbm->tiles[i]);
        status = fm_lbm_load_rules(lbm, &boundary, &lbm->tiles[i]);
    }
    fm_boundary_end(&boundary);
    return status;
}

static fm_status make_tiles(fm_lbm *lbm)
{
    lbm->tiles = calloc(lbm->state.tile_count, sizeof *lbm->tiles);
    if (!lbm->tiles)
        return FM_OUT_OF_MEMORY();
    lbm->tile_count = (int)lbm->state.tile_count;
    for (int i = 0; i < lbm->tile_count; i++) {
        fm_lbm_tile *tile = &lbm->tiles[i];
        tile->place = fm_grid_tile(&lbm->state, (size_t)i);
        for (int axis = 0; axis < 3; axis++) {
            tile->cells.first[axis] = (int)tile->place.cells[axis].first;
            tile->cells.end[axis] = tile->cells.first[axis] + tile->place.cells[axis].count;
        }
    }
    const int *largest = lbm->tiles->cells.end;
    return fm_texture_new(lbm->device, &lbm->scratch, largest[0], largest[1] * largest[2], 4);
}

static fm_status build(fm_lbm *lbm, const fm_domain *domain)
{
    FM_TRY(fm_lbm_check_room(lbm->device, domain, lbm->variant));
    FM_TRY(fm_lbm_compile(lbm->device, lbm->variant, domain, &lbm->programs));
    fm_grid_desc grid = fm_lbm_grid(lbm->device, lbm->variant, domain);
    fm_status status = make_state(lbm, grid);
    grid.last_channels = 4; /* some chips draw only to targets of one format */
    FM_TRY(status == FM_E_UNSUPPORTED ? make_state(lbm, grid) : status);
    FM_TRY(make_tiles(lbm));

    lbm->solid = domain->levels ? malloc(fm_cell_count(domain) * sizeof *lbm->solid) : NULL;
    if (domain->levels && !lbm->solid)
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; lbm->solid && i < fm_cell_count(domain); i++)
        lbm->solid[i] = domain->levels[i] < 0;
    FM_TRY(load_boundaries(lbm, domain));
    /* Under a force, fluid at rest is not all zeros: half of a step's push is in it. */
    return fm_length_of(domain->force) > 0 ? fm_lbm_write_fields(lbm, NULL, NULL) : FM_OK;
}

fm_status fm_lbm_create(fm_device *device, fm_lbm **lbm, const fm_domain *domain, int variant)
{
    *lbm = calloc(1, sizeof **lbm);
    if (!*lbm)
        return FM_OUT_OF_MEMORY();
    (*lbm)->domain = *domain;
    (*lbm)->domain.levels = NULL;
    (*lbm)->domain.cuts = (fm_cuts){ 0 };
    (*lbm)->variant = variant;
    (*lbm)->layout = fm_lbm_variant_of(domain, variant);
    fm_tie_to(device, &(*lbm)->tie, &(*lbm)->device);
    fm_status status = build(*lbm, domain);
    if (status != FM_OK)
        fm_lbm_free(lbm);
    return status;
}

fm_status fm_lbm_change_obstacle(fm_lbm *lbm, const fm_domain *domain)
{
    if (!lbm->solid)
        lbm->solid = calloc(fm_cell_count(domain), sizeof *lbm->solid);
    if (!lbm->solid)
        return FM_OUT_OF_MEMORY();
    FM_TRY(load_boundaries(lbm, domain));
    return fm_lbm_update_solid(lbm, domain->levels);
}

static void free_textures(fm_lbm *lbm)
{
    for (int i = 0; i < lbm->tile_count; i++) {
        free_rules(lbm, &lbm->tiles[i]);
        fm_texture_free(lbm->device, &lbm->tiles[i].earlier);
    }
    fm_texture_free(lbm->device, &lbm->scratch);
    for (int i = 0; i < 2; i++)
        fm_texture_free(lbm->device, &lbm->outlet_state[i]);
}

void fm_lbm_free(fm_lbm **lbm)
{
    if (!*lbm)
        return;
    if ((*lbm)->device)
        free_textures(*lbm);
    fm_grid_free((*lbm)->device, &(*lbm)->state);
    fm_untie(&(*lbm)->tie);
    for (int i = 0; i < (*lbm)->tile_count; i++)
        free((*lbm)->tiles[i].edges.items);
    free((*lbm)->tiles);
    free((*lbm)->solid);
    free(*lbm);
    *lbm = NULL;
}
