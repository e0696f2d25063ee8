/* Your own GLSL, run once for each element of its outputs. docs/kernels.md has the language. */
#ifndef FRAGMILL_KERNEL_H
#define FRAGMILL_KERNEL_H

#include <fragmill/array.h>
#include <stdint.h>

typedef struct fm_kernel fm_kernel;

enum {
    FM_MAX_ARRAYS = 16, /* inputs of a kernel, and likewise outputs */
    FM_EMPTY_FOLD = -1
};

/* What a read outside an input gives. */
typedef enum fm_edge {
    FM_EDGE_ERROR,
    FM_EDGE_CLAMP,
    FM_EDGE_WRAP,
    FM_EDGE_ZERO
} fm_edge;

typedef struct fm_kernel_input {
    const char *name; /* NULL ends the list */
    fm_edge edge;
    const char *fed_by; /* optional: the output that takes its place after each step */
} fm_kernel_input;

typedef struct fm_kernel_desc {
    size_t size;        /* sizeof (fm_kernel_desc) */
    const char *source; /* at most 1 MiB */
    const char *name;   /* for messages: "heat.glsl" */
    fm_kernel_input inputs[FM_MAX_ARRAYS];
    const char *outputs[FM_MAX_ARRAYS];
} fm_kernel_desc;

typedef struct fm_run_desc {
    size_t size;                           /* sizeof (fm_run_desc) */
    const fm_array *inputs[FM_MAX_ARRAYS]; /* in the order of their names. They do not change */
    fm_array *outputs[FM_MAX_ARRAYS];      /* all of one shape */
    int64_t fold;                          /* how many times to call `fold`, or FM_EMPTY_FOLD */
    int64_t steps;                         /* 0 means 1 */
    int64_t first_step;                    /* what fm_step starts from */
    double timeout;                        /* in seconds; 0 for none */
} fm_run_desc;

#define FM_KERNEL(...) (&(const fm_kernel_desc){ .size = sizeof(fm_kernel_desc), __VA_ARGS__ })
#define FM_RUN(...) (&(const fm_run_desc){ .size = sizeof(fm_run_desc), __VA_ARGS__ })

/* The strings are copied. The driver compiles the kernel when it first runs on arrays of a shape.
 */
FM_API fm_status fm_kernel_new(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc);

/* Sets *kernel to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_kernel_destroy(fm_kernel **kernel);

/* Gives a uniform its value for all later runs: a number for each component, and a matrix by
 * columns. */
FM_API fm_status fm_kernel_set(fm_kernel *kernel, const char *uniform, const double *numbers,
                               int count);

/* After a failure the outputs hold nothing of use. */
FM_API fm_status fm_kernel_run(fm_kernel *kernel, const fm_run_desc *run);

#endif
