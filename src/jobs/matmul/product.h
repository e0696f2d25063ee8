/* One block of C, small enough for a texture, summed over panels of A and B. */
#ifndef FM_JOBS_MATMUL_PRODUCT_H
#define FM_JOBS_MATMUL_PRODUCT_H

#include "array/array.h"
#include "jobs/matmul/variants.h"

/* Part of an operand. Its lines are rows of A or columns of B. */
typedef struct fm_panel {
    fm_place start;
    bool terms_along_x;
} fm_panel;

enum {
    FM_SUM_LEVELS = 4
};

typedef struct fm_product {
    fm_device *device;
    const fm_plan *plan;
    int rows, columns;
    int band, groups; /* rows of C in each target, and texels along each of those rows */
    fm_texture packed_a, packed_b;
    fm_texture sums[2][FM_MAX_TARGETS]; /* each pass reads one set and writes the other */
    size_t passes;                      /* since those sums last started from zero */

    /* With a plan's `add`: each level of the tree gathers finished sums from the one below. */
    struct {
        fm_texture sums[FM_MAX_TARGETS];
        size_t count;
    } levels[FM_SUM_LEVELS];
} fm_product;

/* No panel may have more than `panel_terms`. Call `end` even if `begin` fails. */
fm_status fm_product_begin(fm_product *product, fm_device *device, const fm_plan *plan, int rows,
                           int columns, int panel_terms);
fm_status fm_product_add(fm_product *product, fm_panel a, fm_panel b, int terms);
fm_status fm_product_store(fm_product *product, fm_place c);
void fm_product_end(fm_product *product);

#endif
