/* The sum over all pairs; see glsl/nbody/slice.glsl. */
#ifndef FM_JOBS_NBODY_GRAVITY_H
#define FM_JOBS_NBODY_GRAVITY_H

#include "device/extended.h"
#include "device/grid.h"
#include "device/layer_sum.h"

typedef struct fm_nbody_variant {
    const char *name, *file;
    int group; /* bodies that a fragment looks after */
    int turn;  /* bodies that pull on them in a turn of its loop */
} fm_nbody_variant;

enum {
    FM_NBODY_EIGHT,
    FM_NBODY_DIVIDE,
    FM_NBODY_FOUR,
    FM_NBODY_TWO,
    FM_NBODY_ONE,
    FM_NBODY_SIMPLE,
    FM_NBODY_EXTENDED,
    FM_NBODY_SURVEY, /* no force, but a look for close passes; see glsl/nbody/survey.glsl */
    FM_NBODY_SURVEY_EXTENDED
};
extern const fm_nbody_variant fm_nbody_variants[FM_NBODY_SURVEY_EXTENDED + 1];

typedef struct fm_gravity {
    fm_device *device;
    bool extended;
    int variant;
    fm_pair softening_squared;
    int width, rows, tile_rows; /* of the bodies' grids */
    int slice, block_rows, most_layers;
    fm_texture layers[FM_MAX_TARGETS];
} fm_gravity;

fm_status fm_gravity_compile(fm_device *device, int variant, bool potential, fm_program **program);

/* Call `free` even if `start` fails. */
fm_status fm_gravity_start(fm_gravity *gravity, fm_device *device, int variant, size_t count,
                           double softening);
void fm_gravity_free(fm_gravity *gravity);

/* A grid for four numbers of each body. */
fm_status fm_gravity_new_grid(const fm_gravity *gravity, bool extended, fm_grid *grid);

typedef struct fm_pair_sum {
    const fm_grid *positions, *sums;
    bool is_potential;         /* each body's sum of G m / r, in place of its acceleration */
    const fm_grid *velocities; /* for a survey, with how far ahead it looks */
    double horizon;
} fm_pair_sum;

/* It counts off one unit of progress. */
fm_status fm_gravity_sum(const fm_gravity *gravity, fm_pair_sum sum);

#endif
