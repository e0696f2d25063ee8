/* Running a plan's schedule over part of a tile. */
#ifndef FM_ARRAY_KERNEL_TILE_H
#define FM_ARRAY_KERNEL_TILE_H

#include "array/kernel/plan.h"

typedef struct fm_tile_run {
    fm_kernel *kernel;
    fm_kernel_plan *plan;
    const fm_array *inputs[FM_MAX_ARRAYS];
    fm_array *const *outputs;
    size_t tile;
    fm_rect area;
    double progress; /* that the area completes */

    fm_texture *stores;
    const fm_texture *statuses; /* where it ended, or stopped at a fault; NULL if it has none */
} fm_tile_run;

/* tile.c. Whatever happens, the caller then frees the stores. */
fm_status fm_run_tile(fm_tile_run *run);
void fm_free_stores(fm_tile_run *run);
void fm_set_step(fm_kernel_plan *plan, bool has_integers, uint64_t seed, int64_t step);

/* diagnose.c: after a run whose statuses show a fault. It fails with the fault's own status, unless
 * another strategy may avoid the fault. */
fm_status fm_diagnose(fm_tile_run *run, bool names_the_step, fm_strategy *remedy,
                      fm_run_info *info);

#endif
