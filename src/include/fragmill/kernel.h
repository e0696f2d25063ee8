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
    FM_EDGE_ZERO,
    FM_EDGE_REFLECT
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

typedef struct fm_run_info {
    size_t size;       /* set this to sizeof (fm_run_info) before the call */
    int64_t steps;     /* that were made */
    int reached_until; /* nonzero if the last of them left that output all zero */

    /* After a failure those are 0, and these say which thread is to blame, if one is. */
    int fault_line;         /* of the text, from 1; or else 0 */
    int64_t fault_thread;   /* its flat index */
    double fault_values[3]; /* of fm_assert: its arguments after the condition */
} fm_run_info;

typedef struct fm_run_desc {
    size_t size;                           /* sizeof (fm_run_desc) */
    const fm_array *inputs[FM_MAX_ARRAYS]; /* in the order of their names. They do not change */
    fm_array *outputs[FM_MAX_ARRAYS];      /* all of one shape */
    int64_t fold;                          /* how many times to call `fold`, or FM_EMPTY_FOLD */
    int64_t steps;          /* 0 means 1; with `until`, as many as fm_step can count */
    int64_t first_step;     /* what fm_step starts from */
    double timeout;         /* in seconds; 0 for none */
    uint64_t seed;          /* for fm_random and fm_normal */
    int64_t max_iterations; /* of a loop whose length depends on data; 0 means 1,048,576 */
    const char *until;      /* optional: the output that ends the steps when it is all zero */
    fm_run_info *info;      /* optional */
} fm_run_desc;

typedef enum fm_parameter_role {
    FM_PARAMETER_INPUT,
    FM_PARAMETER_OUTPUT,
    FM_PARAMETER_UNIFORM
} fm_parameter_role;

/* The strings last as long as the kernel, and the numbers until the next fm_kernel_set. */
typedef struct fm_kernel_parameter {
    size_t size; /* set this to sizeof (fm_kernel_parameter) before the call */
    const char *name;
    fm_parameter_role role;

    /* Of an input. */
    fm_edge edge;
    const char *fed_by;

    /* Of a uniform. */
    const char *type; /* "float", "ivec2", "mat3"; of an array, its element's */
    int is_array;
    int count;             /* the numbers that it takes; 0 if its length is not yet known */
    const double *numbers; /* as set, or else its initialiser's; NULL if neither is known */
} fm_kernel_parameter;

#define FM_KERNEL(...) (&(const fm_kernel_desc){ .size = sizeof(fm_kernel_desc), __VA_ARGS__ })
#define FM_RUN(...) (&(const fm_run_desc){ .size = sizeof(fm_run_desc), __VA_ARGS__ })

/* The strings are copied. Most mistakes in the text show here, and the rest at the first run. */
FM_API fm_status fm_kernel_new(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc);

/* Sets *kernel to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_kernel_destroy(fm_kernel **kernel);

/* Gives a uniform its value for all later runs: a number for each component, and a matrix by
 * columns. */
FM_API fm_status fm_kernel_set(fm_kernel *kernel, const char *uniform, const double *numbers,
                               int count);

/* 130 if its text says so, and otherwise 120. */
FM_API int fm_kernel_glsl_version(const fm_kernel *kernel);

/* Its inputs, then its outputs, then its uniforms, each in their order. */
FM_API int fm_kernel_parameter_count(const fm_kernel *kernel);
FM_API fm_status fm_kernel_get_parameter(const fm_kernel *kernel, int index,
                                         fm_kernel_parameter *parameter);

/* After a failure the outputs hold nothing of use. */
FM_API fm_status fm_kernel_run(fm_kernel *kernel, const fm_run_desc *run);

#endif
