/* What the compiler is told: about the device, and about the run that it compiles for. */
#ifndef FM_LANG_TARGET_H
#define FM_LANG_TARGET_H

#include "base/glsl.h"
#include "base/layout.h"
#include "lang/source.h"

enum {
    FM_MOST_LANES = 4, /* the elements that one fragment makes */
    FM_FEW_LOOPS = 8   /* in a shader, which any driver compiles quickly */
};

typedef struct fm_target {
    const char *profile; /* for messages */
    fm_dialect dialect;
    bool has_integers; /* or else ints are floats, as in an old profile under any dialect */
    int exact_range;   /* the largest int */
    int mantissa_bits, max_exponent;
    bool has_infinities, has_float_textures;
    int draw_buffers, texture_units;
    bool mixes_targets;         /* of different formats, in one draw */
    int longest_loop;           /* iterations of one loop in a shader; 0 if there are no loops */
    int all_loops;              /* those of all its loops together */
    bool compiles_loops_slowly; /* each one more in a shader doubles the driver's time */
    bool misplaces_stores;      /* into a local array, at an index that differs between threads */
    bool fetches_by_index;      /* with texelFetch */
    unsigned trusted;           /* a bit for each of fm_functions that the driver gets right */
} fm_target;

typedef struct fm_form {
    fm_type type;
    int ndim;
    size_t shape[3];
    fm_layout layout;
    bool stays_packed; /* an input with 2 x 2 elements to a texel, even if a fragment makes one */
} fm_form;

/* Checks that cannot fail on such a run are left out, so its shaders serve no other. They also
 * depend on the values of the kernel's int uniforms, and on which uniforms are set. */
typedef struct fm_launch {
    fm_form inputs[FM_MAX_ARRAYS], outputs[FM_MAX_ARRAYS];
    int64_t fold;           /* as in fm_run_desc */
    int64_t last_step;      /* fm_step does not pass it */
    int64_t max_iterations; /* of a loop whose length depends on data */
    int watched;            /* the output that ends the steps when it is all zero; or -1 */
} fm_launch;

/* The choices that trade one cost for another. None changes a result, but for its rounding. */
typedef struct fm_strategy {
    bool fixes_shapes; /* as constants, and not as uniforms */
    int lanes;         /* 1, or 4 with fixed shapes */
    int budget;        /* operations in a shader */
    int turns_per_pass;
    bool expects_short_loops; /* tries a loop of unknown length in one pass, and faults if wrong */
    bool diagnoses;           /* writes the first fault's particulars, in place of the outputs */
} fm_strategy;

#endif
