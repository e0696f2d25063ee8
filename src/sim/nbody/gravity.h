/* The sum over all pairs; see glsl/nbody/slice.glsl. */
#ifndef FM_SIM_NBODY_GRAVITY_H
#define FM_SIM_NBODY_GRAVITY_H

#include "core/extended.h"
#include "ops/layer_sum.h"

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
    FM_NBODY_EXTENDED
};
extern const fm_nbody_variant fm_nbody_variants[FM_NBODY_EXTENDED + 1];

typedef struct fm_gravity {
    fm_device *device;
    bool extended;
    int variant;
    fm_pair softening_squared;
    int width, rows; /* of the bodies' textures */
    int slice, block_rows, most_layers;
    fm_texture layers[FM_MAX_TARGETS];
} fm_gravity;

fm_status fm_gravity_compile(fm_device *device, int variant, bool potential, fm_program **program);

/* Call `free` even if `start` fails. */
fm_status fm_gravity_start(fm_gravity *gravity, fm_device *device, int variant, size_t count,
                           double softening);
void fm_gravity_free(fm_gravity *gravity);

/* Each body's acceleration, or its sum of G m / r. It counts off one unit of progress. */
fm_status fm_gravity_sum(const fm_gravity *gravity, const fm_texture *bodies, bool potential,
                         const fm_texture *sums);

#endif
