/* The ways of laying the lattice out in textures, and the programs for each. */
#ifndef FM_JOBS_LBM_VARIANTS_H
#define FM_JOBS_LBM_VARIANTS_H

#include "device/grid.h"
#include "jobs/lbm/domain.h"

enum {
    FM_LBM_PACKED, /* for the regularised collision alone, which leaves less to store */
    FM_LBM_CELL,
    FM_LBM_SPLIT,
    FM_LBM_VARIANT_COUNT,
    FM_LBM_MOST_STAGES = 5
};

/* One of a step's passes. */
typedef struct fm_lbm_stage {
    enum {
        FM_STAGE_BULK,
        FM_STAGE_EDGES,
        FM_STAGE_COLLIDE /* the others then only stream */
    } kind;
    int first, targets; /* the planes that it writes */
} fm_lbm_stage;

typedef struct fm_lbm_variant {
    const char *name;
    int side;   /* cells along a texel's side */
    int planes; /* textures in a tile */
    int stage_count;
    fm_lbm_stage stages[FM_LBM_MOST_STAGES];
} fm_lbm_variant;

const fm_lbm_variant *fm_lbm_variant_of(const fm_domain *domain, int variant);

static inline bool fm_collides_apart(const fm_lbm_variant *layout)
{
    return layout->stages[layout->stage_count - 1].kind == FM_STAGE_COLLIDE;
}

/* As in glsl/lbm/fields.glsl. */
typedef enum fm_wanted {
    FM_WANT_FIELDS,
    FM_WANT_FAULTS,
    FM_WANT_SOUND
} fm_wanted;

typedef struct fm_lbm_programs {
    fm_program *stages[FM_LBM_MOST_STAGES], *fields[3], *change, *outlet;
    fm_program *forces[2]; /* their sum; the second may be NULL */
} fm_lbm_programs;

/* FM_E_UNSUPPORTED if this variant cannot run this flow on this device. */
fm_status fm_lbm_check_suits(const fm_device *device, int variant, const fm_domain *domain);
fm_grid_desc fm_lbm_grid(const fm_device *device, int variant, const fm_domain *domain);
fm_status fm_lbm_compile(fm_device *device, int variant, const fm_domain *domain,
                         fm_lbm_programs *programs);

#endif
