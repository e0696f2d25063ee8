/* Running a kernel's text on buffers. Each device remembers its latest kernels. */
#ifndef FM_ARRAY_TENSOR_LAUNCH_H
#define FM_ARRAY_TENSOR_LAUNCH_H

#include <fragmill/kernel.h>

#include "array/tensor/term.h"

typedef struct fm_launch_desc {
    const char *text; /* with no #version */
    struct {
        const char *name; /* NULL ends each list */
        const fm_buffer *buffer;
    } inputs[FM_MAX_ARRAYS];
    struct {
        const char *name;
        fm_type type;
    } outputs[2];
    struct {
        const char *name;
        const double *numbers;
        int count;
        bool is_a_shape;
    } uniforms[3];
    fm_shape storage;
    fm_generator generator;
} fm_launch_desc;

/* Gives a stored term for each output. */
void fm_launch_kernel(fm_workshop *shop, const fm_launch_desc *launch, fm_term **results);
void fm_forget_kernels(fm_workshop *shop);

#endif
