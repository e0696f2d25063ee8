/* The ways of laying the lattice out in textures, and the programs for each. */
#ifndef FM_JOBS_LBM_VARIANTS_H
#define FM_JOBS_LBM_VARIANTS_H

#include <fragmill/lbm.h>

#include "device/grid.h"

enum {
    FM_LBM_BLOCK,
    FM_LBM_CELL,
    FM_LBM_SPLIT,
    FM_LBM_VARIANT_COUNT
};

typedef struct fm_lbm_variant {
    const char *name;
    int side;     /* cells along a texel's side */
    int textures; /* in one copy of the state */
    bool split;   /* streaming and collision are separate passes */
} fm_lbm_variant;

extern const fm_lbm_variant fm_lbm_variants[FM_LBM_VARIANT_COUNT];

typedef struct fm_lbm_programs {
    fm_program *bulk, *edges[2], *collide, *fields, *forces[2], *change;
} fm_lbm_programs;

/* FM_E_UNSUPPORTED if this variant cannot run this flow on this device. */
fm_status fm_lbm_check_suits(fm_device *device, int variant, const fm_lbm_desc *desc);
fm_grid_desc fm_lbm_grid(const fm_device *device, int variant, const fm_lbm_desc *desc);
fm_status fm_lbm_compile(fm_device *device, int variant, const fm_lbm_desc *desc,
                         fm_lbm_programs *programs);

#endif
