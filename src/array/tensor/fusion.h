/* A pending term as one kernel. Views vanish into the indices of its reads. */
#ifndef FM_ARRAY_TENSOR_FUSION_H
#define FM_ARRAY_TENSOR_FUSION_H

#include "array/tensor/launch.h"
#include "base/buffer.h"

enum {
    FM_MOST_STEPS = 6 * FM_MOST_TERMS /* two formulas, whose leaves are seen in several ways */
};

/* One line of the kernel. */
typedef struct fm_step {
    fm_term *term;
    fm_view view; /* from the kernel's position to the term's element */
    int in[3];    /* earlier steps */
    int input;    /* that it reads */
} fm_step;

typedef struct fm_numbers {
    double values[FM_LONGEST_UNIFORM];
    int count;
} fm_numbers;

typedef struct fm_fusion {
    fm_term *roots[2];
    fm_shape storage; /* of the results */

    /* Of a reduction; see fm_combine_blocks. */
    int along; /* or else -1 */
    int64_t blocks;
    fm_operation combination;

    /* From fm_list_steps. */
    fm_step steps[FM_MOST_STEPS];
    int step_count, last_steps[2];
    const fm_buffer *inputs[FM_MOST_STEPS];
    int input_count;

    /* From fm_write_kernel. */
    fm_bytes body, text;
    fm_numbers measures, wholes, reals;
    unsigned axes_used;
} fm_fusion;

/* steps.c. NULL, or else a term that must be stored first. With no axes in `storage`, it chooses
 * that too. */
fm_term *fm_list_steps(fm_fusion *fusion);
bool fm_reads_in_place(const fm_fusion *fusion, const fm_step *step);
/* The operand that is best stored, to make a formula smaller; or NULL. */
fm_term *fm_choose_cut(fm_term *term);

/* write.c */
void fm_write_kernel(fm_fusion *fusion, fm_launch_desc *launch);

#endif
