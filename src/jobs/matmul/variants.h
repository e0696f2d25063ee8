/* The ways to multiply: a shader from glsl/matmul, and the layouts that it reads and writes. */
#ifndef FM_JOBS_MATMUL_VARIANTS_H
#define FM_JOBS_MATMUL_VARIANTS_H

#include "device/pass.h"

/* A move within an operand. A group is the four lines that share a packed texel; a tile of eight
 * rows has two halves. */
typedef struct fm_packing_step {
    int groups, terms, halves;
} fm_packing_step;

/* Where pack.glsl puts each term of each group. */
typedef struct fm_packing {
    fm_packing_step per_pair_x, within_pair_x, per_pair_y, within_pair_y;
    bool terms_along_x;
    float pixels_per_term, pixels_per_group;
} fm_packing;

/* A fragment keeps `rows` x `columns` sums. Its rows are a band's height apart in C, so that each
 * target ends up with one solid band of it. */
typedef struct fm_variant {
    const char *name, *file;
    const fm_packing *a, *b; /* NULL: it reads the matrices as they are */
    int rows, columns;
    int team; /* fragments along each side of a square that works together */
    int fold; /* pixel rows to a row of C */
    int terms_per_turn;
    int most_terms;        /* in a pass */
    int unrolled_terms;    /* in a pass where there are no loops; 0 if it needs them */
    float cost_per_term;   /* for each fragment */
    int glsl;              /* the least that it needs */
    bool a_from_constants; /* A comes through a uniform block, one draw to a row of the band */
} fm_variant;

enum {
    FM_STRIP,
    FM_QUAD,
    FM_TALL,
    FM_TILE,
    FM_ROW,
    FM_TEAM,
    FM_SIMPLE,
    FM_VARIANT_COUNT
};
extern const fm_variant fm_variants[FM_VARIANT_COUNT];

/* A variant made ready for one device. */
typedef struct fm_plan {
    const fm_variant *variant;
    fm_program *multiply, *pack, *unpack;
    fm_program *add; /* where passes are summed as a tree; else NULL */
    int pass_terms;
} fm_plan;

fm_status fm_plan_variant(fm_device *device, int variant, fm_plan *plan);

#endif
