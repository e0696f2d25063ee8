/* A kernel starts with shaders that serve any shape. Once it has done enough work on some shapes to
 * pay for compiling again, it gets shaders for those alone, with the lanes that the tuner chose. */
#include "array/kernel/plan.h"

#include <math.h>
#include <string.h>

#include "device/tuner.h"

enum {
    TURNS_PER_PASS = 4096
};

fm_form fm_form_of(const fm_device *device, fm_type type, int ndim, const size_t *shape)
{
    return (fm_form){
        type, ndim, { shape[0], shape[1], shape[2] }, fm_lay_out(ndim, shape, fm_tile_side(device))
    };
}

fm_strategy fm_first_strategy(const fm_device *device)
{
    return (fm_strategy){
        .lanes = 1, device->caps.operations, TURNS_PER_PASS, .expects_short_loops = true
    };
}

static bool same_shape(const fm_form *one, const fm_form *other)
{
    return one->ndim == other->ndim && memcmp(one->shape, other->shape, sizeof one->shape) == 0;
}

static bool same_forms(const fm_form *one, const fm_form *other, int count)
{
    bool same = true;
    for (int i = 0; i < count; i++)
        same &= one[i].type == other[i].type && same_shape(&one[i], &other[i]);
    return same;
}

static fm_shape_text shape_of(const fm_form *form)
{
    return fm_format_shape(form->ndim, form->shape);
}

#define REFUSE(...) fm_source_fail(source, FM_NOWHERE, FM_E_ARGUMENT, __VA_ARGS__)

static fm_status check_type(const fm_source *source, const char *name, fm_type type)
{
    if (type == FM_FLOAT32 || source->version >= 130)
        return FM_OK;
    return REFUSE("'%s' is %s, so the kernel must start with #version 130", name,
                  fm_type_names[type]);
}

static fm_status check_forms(const fm_source *source, const fm_launch *launch)
{
    const fm_form *outputs = launch->outputs;
    for (int i = 0; i < source->output_count; i++) {
        FM_TRY(check_type(source, source->outputs[i], outputs[i].type));
        if (!same_shape(&outputs[i], outputs))
            return REFUSE("all outputs need one shape, but '%s' has %s and '%s' has %s",
                          source->outputs[0], shape_of(outputs).text, source->outputs[i],
                          shape_of(&outputs[i]).text);
    }
    for (int i = 0; i < source->input_count; i++) {
        const fm_source_input *input = &source->inputs[i];
        const fm_form *form = &launch->inputs[i];
        FM_TRY(check_type(source, input->name, form->type));
        if (input->fed_by >= 0 && !same_forms(form, &outputs[input->fed_by], 1))
            return REFUSE("'%s' is %s of shape %s, and cannot feed '%s', which is %s of shape %s",
                          source->outputs[input->fed_by],
                          fm_type_names[outputs[input->fed_by].type], shape_of(outputs).text,
                          input->name, fm_type_names[form->type], shape_of(form).text);
    }
    return FM_OK;
}

static double work_of(const fm_kernel_plan *plan, int64_t steps)
{
    return plan->fragment_work * (double)plan->launch.outputs->layout.count /
           plan->schedule.strategy.lanes * (double)steps;
}

/* Packing an array takes room for a second copy. */
static bool has_room_to_pack(const fm_kernel *kernel, const fm_launch *launch)
{
    double largest = (double)launch->outputs->layout.count;
    for (int i = 0; i < kernel->source.input_count; i++)
        largest = fmax(largest, (double)launch->inputs[i].layout.count);
    return fm_texture_room(kernel->device) > 4 * largest * (2 + 2 * kernel->source.output_count);
}

static fm_status tune(fm_kernel *kernel, fm_kernel_plan *plan, double work)
{
    fm_strategy strategy = plan->schedule.strategy;
    int variant = FM_ONE_LANE;
    bool is_binding = false;
    if (!kernel->lanes && (fm_wanted_variant(kernel->device, &fm_kernel_job, &is_binding) >= 0 ||
                           has_room_to_pack(kernel, &plan->launch)))
        FM_TRY(fm_choose_variant(kernel->device, &fm_kernel_job, work, 0, &variant));
    strategy.fixes_shapes = plan->is_tuned = true;
    strategy.lanes = kernel->lanes ? kernel->lanes : variant == FM_FOUR_LANES ? FM_MOST_LANES : 1;
    return fm_plan_sketch(kernel, plan, strategy);
}

static bool is_worth_tuning(const fm_kernel *kernel, const fm_kernel_plan *plan, int64_t steps)
{
    bool is_binding;
    return !plan->is_tuned &&
           (plan->work_done + work_of(plan, steps) > kernel->device->caps.untuned_work ||
            kernel->lanes || fm_wanted_variant(kernel->device, &fm_kernel_job, &is_binding) >= 0);
}

static bool needs_cutting(const fm_schedule *schedule)
{
    for (int s = 0; s < schedule->stage_count; s++)
        if (schedule->stages[s].is_loop ? schedule->stages[s].draw_count > 1
                                        : s > 0 && !schedule->stages[s - 1].is_loop)
            return true;
    return false;
}

static fm_status fill(fm_kernel *kernel, fm_kernel_plan *plan, fm_strategy strategy, int64_t steps)
{
    FM_TRY(check_forms(&kernel->source, &plan->launch));
    FM_TRY(fm_plan_sketch(kernel, plan, strategy));
    strategy = plan->schedule.strategy;
    if (is_worth_tuning(kernel, plan, steps)) {
        FM_TRY(tune(kernel, plan, work_of(plan, steps)));
    } else if (!strategy.fixes_shapes && needs_cutting(&plan->schedule)) {
        strategy.fixes_shapes = true;
        FM_TRY(fm_plan_sketch(kernel, plan, strategy));
    }
    return fm_plan_build(kernel, plan);
}

/* The old plan goes only afterwards, so that the new one can take over its programs. */
static fm_status replace_first(fm_kernel *kernel, const fm_launch *launch,
                               const fm_kernel_plan *earlier, fm_strategy strategy, int64_t steps)
{
    fm_kernel_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return FM_OUT_OF_MEMORY();
    plan->launch = *launch;
    plan->work_done = earlier ? earlier->work_done : 0;
    plan->is_tuned = earlier && earlier->is_tuned;
    fm_status status = fill(kernel, plan, strategy, steps);
    fm_kernel_plan *dropped = status == FM_OK ? kernel->plans[0] : plan;
    kernel->plans[0] = status == FM_OK ? plan : kernel->plans[0];
    fm_plan_free(kernel->device, &dropped);
    return status;
}

fm_status fm_kernel_replan(fm_kernel *kernel, fm_strategy strategy)
{
    return replace_first(kernel, &kernel->plans[0]->launch, kernel->plans[0], strategy, 0);
}

static bool is_for_shapes(const fm_kernel *kernel, const fm_kernel_plan *plan,
                          const fm_launch *launch)
{
    for (int i = 0; plan && plan->schedule.strategy.lanes == 1 && i < kernel->source.input_count;
         i++)
        if (plan->launch.inputs[i].stays_packed != launch->inputs[i].stays_packed)
            return false;
    return plan && plan->launch.fold == launch->fold &&
           same_forms(plan->launch.inputs, launch->inputs, kernel->source.input_count) &&
           same_forms(plan->launch.outputs, launch->outputs, kernel->source.output_count);
}

fm_status fm_kernel_find_plan(fm_kernel *kernel, const fm_launch *launch, int64_t steps)
{
    fm_kernel_plan **plans = kernel->plans;
    size_t at = 0;
    while (at + 1 < FM_COUNT(kernel->plans) && !is_for_shapes(kernel, plans[at], launch))
        at++;
    fm_kernel_plan *plan = plans[at];
    for (; at > 0; at--)
        plans[at] = plans[at - 1];
    plans[0] = plan;

    if (!is_for_shapes(kernel, plan, launch))
        return replace_first(kernel, launch, NULL, fm_first_strategy(kernel->device), steps);
    if (plan->generation == kernel->source.generation &&
        plan->launch.last_step >= launch->last_step &&
        plan->launch.max_iterations == launch->max_iterations &&
        plan->launch.watched == launch->watched && !is_worth_tuning(kernel, plan, steps))
        return FM_OK;
    return replace_first(kernel, launch, plan, plan->schedule.strategy, steps);
}

fm_status fm_kernel_compile_only(fm_kernel *kernel, const fm_launch *launch)
{
    fm_launch whole = *launch;
    whole.max_iterations = FM_USUAL_MAX_ITERATIONS;
    whole.watched = -1;
    return fm_kernel_find_plan(kernel, &whole, 0);
}
