/* How a kernel runs on arrays of certain shapes and types: its shaders and their passes. */
#ifndef FM_ARRAY_KERNEL_PLAN_H
#define FM_ARRAY_KERNEL_PLAN_H

#include "array/array.h"
#include "lang/source.h"

typedef struct fm_operand_form {
    fm_type type;
    int ndim;
    size_t shape[3];
} fm_operand_form;

typedef struct fm_kernel_plan {
    fm_operand_form inputs[FM_MAX_ARRAYS], outputs[FM_MAX_ARRAYS];
    int windows[FM_MAX_ARRAYS]; /* an input's tiles that are bound at once for reads of any element
                                 */

    bool is_checked;
    int turn_limit; /* that loops enforce themselves, or 0 */
    bool limit_is_per_loop, has_canary;
    int fold_turns; /* in a pass */

    int outputs_per_pass;
    bool checks_apart; /* in a pass of their own, for want of room */
    fm_program *programs[FM_STAGE_COUNT][FM_MAX_ARRAYS], *checks[FM_STAGE_COUNT];
} fm_kernel_plan;

struct fm_kernel {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_source source;
    fm_kernel_plan *plans[8]; /* the latest used first */
};

/* One of a plan's shaders. */
typedef struct fm_shader_role {
    fm_stage stage;
    int first_output, output_count;
    bool discards, diagnoses;
} fm_shader_role;

/* A fault's code in the diagnosis is one of these plus 4 for each input before it; or -1 for a
 * loop. */
enum {
    FM_FAULT_FLAT = 1,
    FM_FAULT_BY_AXES,
    FM_FAULT_NEAR,
    FM_FAULT_TOO_FAR
};

static inline bool fm_is_indexed(const fm_source_input *input)
{
    return input->reads[1] || input->reads[2] || input->reads[3];
}

static inline bool fm_is_read_nearby(const fm_source_input *input)
{
    return input->nears[1] || input->nears[2] || input->nears[3];
}

static inline fm_layout fm_layout_of(const fm_device *device, const fm_operand_form *form)
{
    return fm_lay_out(form->ndim, form->shape, fm_tile_side(device));
}

/* With no fold between them, `kernel` and `finish` share one. */
static inline bool fm_has_pass(const fm_source *source, fm_stage stage)
{
    return source->stages[stage] && (stage != FM_FINISH || source->stages[FM_FOLD]);
}

/* Whether a stage starts from the outputs of an earlier pass. */
static inline bool fm_resumes(const fm_source *source, fm_stage stage)
{
    return stage != FM_START && source->stages[FM_FOLD];
}

/* plan.c: finds or makes the plan, which the kernel keeps. */
fm_status fm_kernel_find_plan(fm_kernel *kernel, const fm_operand_form *inputs,
                              const fm_operand_form *outputs, fm_kernel_plan **plan);
fm_status fm_kernel_prepare(fm_kernel *kernel, fm_kernel_plan *plan);
void fm_kernel_plan_free(fm_device *device, fm_kernel_plan **plan);

/* shader.c: the caller frees the text. NULL if out of memory. */
char *fm_kernel_shader(const fm_kernel *kernel, const fm_kernel_plan *plan, fm_shader_role role,
                       int *lines_before_kernel);
char *fm_kernel_all_shaders(const fm_kernel *kernel, const fm_kernel_plan *plan);

/* compile.c */
fm_status fm_kernel_compile(fm_kernel *kernel, const fm_kernel_plan *plan, fm_shader_role role,
                            fm_program **program);
fm_status fm_kernel_compile_plan(fm_kernel *kernel, fm_kernel_plan *plan);
void fm_kernel_drop_programs(fm_device *device, fm_kernel_plan *plan);

#endif
