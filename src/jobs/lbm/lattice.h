/* A flow on the device. These calls belong between fm_device_enter and fm_device_leave. */
#ifndef FM_JOBS_LBM_LATTICE_H
#define FM_JOBS_LBM_LATTICE_H

#include "device/grid.h"
#include "jobs/lbm/geometry.h"
#include "jobs/lbm/variants.h"

enum {
    FM_LBM_MOST_EDGES = 48,
    FM_LBM_RULE_TEXTURES = sizeof(fm_lbm_rule) / sizeof(float[4]),
    FM_LBM_HALF_SCALE = 16384 /* as in glsl/lbm/cell.glsl */
};

/* What each of the grid's tiles has beside its populations. */
typedef struct fm_lbm_tile {
    fm_rect cells; /* its part of the grid */
    fm_rect own;   /* those cells' texels; any others are a halo */
    fm_texture *state[2];
    fm_texture solid; /* a byte for each cell, made when first wanted */

    fm_texture rule_places, rules[FM_LBM_RULE_TEXTURES];
    fm_rect edges[FM_LBM_MOST_EDGES]; /* together, they cover every texel that has a rule */
    int edge_count;
    bool all_edges;
    fm_rect near_obstacle; /* empty if it is in other tiles */

    fm_texture earlier; /* the velocity, shrunk, at the last convergence test */
} fm_lbm_tile;

struct fm_lbm {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_lbm_desc desc; /* without the obstacle, which is the caller's */
    bool *solid;      /* NULL if there is no obstacle */
    int variant;
    fm_lbm_programs programs;

    fm_grid state[2];
    fm_lbm_tile *tiles;
    int tiles_across, tile_count;
    int current;        /* which copy of the state holds the flow */
    fm_texture scratch; /* a texel for each cell of the largest tile */

    int64_t steps;
    int64_t sane_at; /* the last step at which it was seen not to have diverged */
    bool diverged;
};

/* lattice.c */
fm_status fm_lbm_create(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc, int variant);
void fm_lbm_free(fm_lbm **lbm);

/* To that of `desc`, which has one. Cells that it covers or uncovers come to rest. */
fm_status fm_lbm_change_obstacle(fm_lbm *lbm, const fm_lbm_desc *desc);

/* rules.c: fills in a tile's rules, and the rectangles that need them. */
fm_status fm_lbm_load_rules(fm_lbm *lbm, const fm_lbm_desc *desc, fm_lbm_tile *tile);

/* step.c */
fm_pass fm_lbm_pass(const fm_lbm *lbm, const fm_lbm_tile *tile, fm_program *program);

fm_status fm_lbm_advance(fm_lbm *lbm, int64_t steps);

/* measure.c. Either field may be NULL. */
fm_status fm_lbm_draw_fields(fm_lbm *lbm, const fm_lbm_tile *tile); /* into `scratch` */
/* `scratch`, standing in for a tile of a grid with a texel for each cell. */
fm_tile fm_lbm_scratch_tile(fm_lbm *lbm, int index);
fm_status fm_lbm_check_sane(fm_lbm *lbm);
fm_status fm_lbm_read_fields(fm_lbm *lbm, float *velocity, float *density);
fm_status fm_lbm_copy_fields(fm_lbm *lbm, fm_array *velocity, fm_array *density);
fm_status fm_lbm_measure_force(fm_lbm *lbm, double force[2]);
fm_status fm_lbm_measure_change(fm_lbm *lbm, double *change);

/* A cell after its collision, in a form that every variant can load. `density` is the others' sum,
 * kept because a variant that stores it must get it back to the last bit. */
typedef struct fm_lbm_cell {
    float moving[FM_LBM_WAYS], rest, density;
} fm_lbm_cell;

/* state.c: the whole state passes through `visit`, a few whole rows at a time, from the bottom. */
typedef fm_status (*fm_lbm_visitor)(void *user, fm_lbm_cell *cells, size_t first, size_t count);
fm_status fm_lbm_save_state(fm_lbm *lbm, fm_lbm_visitor visit, void *user);
fm_status fm_lbm_load_state(fm_lbm *lbm, fm_lbm_visitor visit, void *user);
fm_status fm_lbm_write_fields(fm_lbm *lbm, const float *velocity, const float *density);

/* Brings `solid` up to date, and the cells whose entry changes to rest. */
fm_status fm_lbm_update_solid(fm_lbm *lbm, const fm_lbm_desc *desc);

#endif
