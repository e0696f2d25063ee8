/* Runs a variant over a chunk of candidates: glsl/tf/power.glsl in one pass, or else columns.c.
 */
#ifndef FM_JOBS_TF_KERNEL_H
#define FM_JOBS_TF_KERNEL_H

#include "jobs/tf/columns.h"
#include "jobs/tf/sieve.h"

enum {
    FM_TF_WIDE,
    FM_TF_FLOAT,
    FM_TF_HALVES,
    FM_TF_BYTES,
    FM_TF_PAIRS,
    FM_TF_VARIANT_COUNT
};

enum {
    FM_TF_GROUP = 16,      /* candidates to a fragment */
    FM_TF_PIECE_BITS = 18, /* a residue's ending is its piece 0 */
    FM_TF_PADDING = 4096   /* a chunk grows by less than this, to fill its last row of texels */
};

const char *fm_tf_variant_name(int variant);

static inline bool fm_tf_works_in_columns(int variant)
{
    return variant >= FM_TF_HALVES;
}

typedef struct fm_tf_kernel {
    fm_device *device;
    uint32_t p;
    int variant;
    int bits;      /* the most that a candidate may have */
    int start_bit; /* the power's steps lead from 2^start_bit to 2^-p */
    fm_tf_power power;
    const fm_chunk *chunk;
    uint32_t planted;

    fm_tf_columns columns; /* or else: */
    fm_program *program;
    fm_texture numbers, offsets, summaries;
    fm_rect area; /* of the offsets */

    float *results;
} fm_tf_kernel;

/* For candidates of up to `bits` bits. Call `end` even if this fails. */
fm_status fm_tf_kernel_begin(fm_tf_kernel *kernel, fm_device *device, int variant, uint32_t p,
                             int bits);
void fm_tf_kernel_end(fm_tf_kernel *kernel);

/* The most candidates that a chunk may have on this device. */
uint32_t fm_tf_capacity(const fm_device *device);

/* Three steps, so that one kernel can load while another draws. `load` pads the chunk with repeats
 * of its last candidate; `planted` is the second ending that marks a group. `collect` leaves the
 * shader's summary of each group in `results`. */
fm_status fm_tf_load(fm_tf_kernel *kernel, fm_chunk *chunk, uint32_t planted);
fm_status fm_tf_draw(fm_tf_kernel *kernel);
fm_status fm_tf_collect(fm_tf_kernel *kernel);

/* For tests, after `load`: other operands, and the first `count` whole residues, a multiple of 4.
 * They must start as zeros. */
void fm_tf_set_numbers(fm_tf_kernel *kernel, const mpz_t first, const mpz_t stride,
                       const mpz_t start);
fm_status fm_tf_find_residues(fm_tf_kernel *kernel, mpz_t *residues, size_t count);

#endif
