/* The modular power as many passes of glsl/tf/columns.glsl, for chips too small for power.glsl. */
#ifndef FM_JOBS_TF_COLUMNS_H
#define FM_JOBS_TF_COLUMNS_H

#include <gmp.h>

#include "device/pass.h"

enum {
    FM_TF_MOST_LIMBS = 24,
    FM_TF_COLUMN_TEXTURES = 8
};

/* What every variant works out: `start` squared `steps` times, mod first + offset x stride. */
typedef struct fm_tf_power {
    int limbs, limb_bits;
    int steps;
    uint32_t doublings; /* a bit for each step, from the top */
    uint32_t first[FM_TF_MOST_LIMBS], stride[FM_TF_MOST_LIMBS], start[FM_TF_MOST_LIMBS];
} fm_tf_power;

typedef struct fm_tf_columns {
    fm_device *device;
    fm_storage storage;
    int terms; /* limbs in a word */
    fm_program *multiply, *thin;
    fm_texture textures[FM_TF_COLUMN_TEXTURES];
    int width;                /* texels in use */
    double passes, fragments; /* so far, for one texel of candidates */
} fm_tf_columns;

/* Rounds the power's limbs up to whole words of at most `most_terms`. */
fm_status fm_tf_columns_begin(fm_tf_columns *columns, fm_device *device, fm_storage storage,
                              int most_terms, fm_tf_power *power);
void fm_tf_columns_end(fm_tf_columns *columns);

typedef void (*fm_tf_visitor)(void *user, size_t index, const mpz_t residue);

/* `count` is a multiple of 4. */
fm_status fm_tf_columns_run(fm_tf_columns *columns, const fm_tf_power *power, const float *offsets,
                            size_t count, fm_tf_visitor visit, void *user);

#endif
