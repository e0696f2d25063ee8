/* Blocks of a matrix whose layout is not plain, to and from a texture with a row for each row. */
#ifndef FM_JOBS_MATMUL_REFOLD_H
#define FM_JOBS_MATMUL_REFOLD_H

#include "array/array.h"

fm_status fm_refold_compile(fm_device *device, bool unfold, fm_program **program);

/* The block starts at `row` and `column` of the matrix, and at the texture's first texel. */
fm_status fm_unfold_block(const fm_array *matrix, size_t row, size_t column,
                          const fm_texture *block, fm_rect area);
fm_status fm_fold_block(fm_array *matrix, size_t row, size_t column, const fm_texture *block);

#endif
