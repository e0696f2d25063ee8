#include "array/kernel/plan.h"

#include <stdlib.h>
#include <string.h>

#include "device/probe.h"

#define REFUSE(line, status, ...) fm_source_fail(&kernel->source, line, status, __VA_ARGS__)

static bool same_shape(const fm_operand_form *one, const fm_operand_form *other)
{
    return one->ndim == other->ndim && memcmp(one->shape, other->shape, sizeof one->shape) == 0;
}

static bool same_forms(const fm_operand_form *one, const fm_operand_form *other, int count)
{
    bool same = true;
    for (int i = 0; i < count; i++)
        same &= one[i].type == other[i].type && same_shape(&one[i], &other[i]);
    return same;
}

static fm_shape_text shape_of(const fm_operand_form *form)
{
    return fm_format_shape(form->ndim, form->shape);
}

/* `line` uses whole numbers as large as this array's count, or else its longest axis. */
static fm_status check_exact(fm_kernel *kernel, int line, const fm_operand_form *form, bool flat)
{
    const fm_device *device = kernel->device;
    size_t largest = flat ? fm_layout_of(device, form).count
                          : FM_MAX(form->shape[0], FM_MAX(form->shape[1], form->shape[2]));
    int limit = fm_exact_range(&device->caps, device->profile);
    if (!line || largest <= (size_t)limit)
        return FM_OK;
    return REFUSE(
        line, FM_E_RANGE,
        "an index here can reach %zu, and under profile %s whole numbers are exact only up "
        "to %d. Give the array more and shorter axes, or use a() and a_near(), which have no limit",
        largest - 1, fm_profile_name(device->profile), limit);
}

static fm_status check_type(fm_kernel *kernel, const char *name, fm_type type)
{
    if (type == FM_FLOAT32 || kernel->source.version >= 130)
        return FM_OK;
    return REFUSE(0, FM_E_ARGUMENT, "'%s' is %s, so the kernel must start with #version 130", name,
                  fm_type_names[type]);
}

static fm_status check_input(fm_kernel *kernel, const fm_kernel_plan *plan, int index)
{
    const fm_source_input *input = &kernel->source.inputs[index];
    const fm_operand_form *form = &plan->inputs[index], *output = plan->outputs;
    const char *name = input->name;
    FM_TRY(check_type(kernel, name, form->type));
    for (int count = 0; count < (int)FM_COUNT(input->reads); count++) {
        int wrong = count == form->ndim                ? 0
                    : count > 1 && input->reads[count] ? input->reads[count]
                                                       : input->nears[count];
        if (wrong)
            return REFUSE(wrong, FM_E_ARGUMENT,
                          "'%s' has the shape %s, so %s_near takes %d offset%s, and %s as many "
                          "indices or a flat one",
                          name, shape_of(form).text, name, form->ndim, form->ndim > 1 ? "s" : "",
                          name);
    }
    int by_thread = input->reads[0] ? input->reads[0] : input->nears[form->ndim];
    if (by_thread && !same_shape(form, output))
        return REFUSE(by_thread, FM_E_ARGUMENT,
                      "%s() and %s_near() need '%s' to have the output's shape, %s, but it has %s. "
                      "Read it by index instead",
                      name, name, name, shape_of(output).text, shape_of(form).text);
    if (fm_is_indexed(input) && fm_layout_of(kernel->device, form).count == 0)
        return REFUSE(0, FM_E_ARGUMENT, "'%s' has no elements to read", name);
    if (input->fed_by >= 0 && !same_forms(form, &plan->outputs[input->fed_by], 1))
        return REFUSE(0, FM_E_ARGUMENT,
                      "'%s' is %s of shape %s, and cannot feed '%s', which is %s of shape %s",
                      kernel->source.outputs[input->fed_by],
                      fm_type_names[plan->outputs[input->fed_by].type], shape_of(output).text, name,
                      fm_type_names[form->type], shape_of(form).text);
    FM_TRY(check_exact(kernel, input->reads[1], form, true));
    return check_exact(kernel, FM_MAX(input->reads[form->ndim], input->size), form, false);
}

static fm_status check_forms(fm_kernel *kernel, const fm_kernel_plan *plan)
{
    const fm_source *source = &kernel->source;
    for (int i = 0; i < source->output_count; i++) {
        FM_TRY(check_type(kernel, source->outputs[i], plan->outputs[i].type));
        if (!same_shape(&plan->outputs[i], plan->outputs))
            return REFUSE(0, FM_E_ARGUMENT,
                          "all outputs need one shape, but '%s' has %s and '%s' has %s",
                          source->outputs[0], shape_of(plan->outputs).text, source->outputs[i],
                          shape_of(&plan->outputs[i]).text);
    }
    for (int i = 0; i < source->input_count; i++)
        FM_TRY(check_input(kernel, plan, i));
    FM_TRY(check_exact(kernel, source->thread, plan->outputs, false));
    return check_exact(kernel, source->thread_index, plan->outputs, true);
}

/* Inputs take texture units by turns, until each has all its tiles or there are none left. */
static fm_status share_texture_units(fm_kernel *kernel, fm_kernel_plan *plan)
{
    const fm_source *source = &kernel->source;
    int left =
        kernel->device->caps.texture_units - (source->stages[FM_FOLD] ? source->output_count : 0);
    size_t wanted[FM_MAX_ARRAYS] = { 0 };
    for (int i = 0; i < source->input_count; i++) {
        const fm_source_input *input = &source->inputs[i];
        if (fm_is_indexed(input) || fm_is_read_nearby(input))
            wanted[i] = FM_MAX(1, fm_layout_of(kernel->device, &plan->inputs[i]).tile_count);
        plan->windows[i] = wanted[i] > 0;
        plan->is_checked |= wanted[i] > 0 && input->edge == FM_EDGE_ERROR;
        left -= plan->windows[i] + (input->reads[0] && wanted[i] != 1);
    }
    if (left < 0)
        return REFUSE(0, FM_E_UNSUPPORTED,
                      "it reads %d textures at once, and %s allows %d. Split it into two kernels",
                      kernel->device->caps.texture_units - left, kernel->device->name,
                      kernel->device->caps.texture_units);
    for (int turn = 0; turn < FM_MAX_UNITS * FM_MAX_ARRAYS && left > 0; turn++) {
        int i = turn % FM_MAX_ARRAYS, grows = (size_t)plan->windows[i] < wanted[i];
        plan->windows[i] += grows;
        left -= grows;
    }
    for (int i = 0; i < source->input_count; i++)
        plan->is_checked |= (size_t)plan->windows[i] < wanted[i];
    return FM_OK;
}

static fm_status plan_loops(fm_kernel *kernel, fm_kernel_plan *plan)
{
    enum {
        OLD_CHIPS_TURNS = 255,
        UNROLLED_TURNS = 64,
        WATCHDOG_TURNS = 1 << 20,
        MOST_FOLD_TURNS = 1024
    };
    int allowed = kernel->device->caps.loop_limit, real = kernel->device->unlimited.loop_limit;
    plan->fold_turns = allowed ? FM_MIN(allowed, MOST_FOLD_TURNS) : real ? 8 : 1;
    if (!kernel->source.loop_count || !real) /* then the driver unrolls them, or refuses */
        return FM_OK;
    if (!allowed && kernel->source.open_ended_loop)
        return REFUSE(kernel->source.open_ended_loop, FM_E_LOOP,
                      "under profile %s, a loop must be a `for` with constant bounds and at most "
                      "%d turns. Write it as a fold",
                      fm_profile_name(kernel->device->profile), UNROLLED_TURNS);
    plan->is_checked = true;
    plan->has_canary = real > OLD_CHIPS_TURNS && real < FM_LONGEST_LOOP;
    plan->limit_is_per_loop = allowed < real || real <= OLD_CHIPS_TURNS;
    if (plan->limit_is_per_loop) /* it must notice on a turn that the chip still makes */
        plan->turn_limit = allowed ? FM_MIN(allowed, real - 1) : UNROLLED_TURNS;
    else /* even beside the canary: a compiler drops all that follows a loop with no way out */
        plan->turn_limit = plan->has_canary ? real - real / 128 : WATCHDOG_TURNS;
    return FM_OK;
}

fm_status fm_kernel_prepare(fm_kernel *kernel, fm_kernel_plan *plan)
{
    FM_TRY(check_forms(kernel, plan));
    FM_TRY(share_texture_units(kernel, plan));
    FM_TRY(plan_loops(kernel, plan));
    plan->outputs_per_pass = FM_MIN(kernel->source.output_count,
                                    FM_MIN(kernel->device->caps.draw_buffers, FM_MAX_TARGETS));
    if (plan->is_checked && !fm_counts_fragments(&kernel->device->caps))
        return REFUSE(0, FM_E_UNSUPPORTED,
                      "%s cannot count fragments, which checking loops and edges takes. Give each "
                      "input an edge rule, and write loops as folds",
                      kernel->device->name);
    return FM_OK;
}

void fm_kernel_plan_free(fm_device *device, fm_kernel_plan **plan)
{
    if (*plan && device)
        fm_kernel_drop_programs(device, *plan);
    free(*plan);
    *plan = NULL;
}

static fm_status make(fm_kernel *kernel, const fm_operand_form *inputs,
                      const fm_operand_form *outputs, fm_kernel_plan **plan)
{
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return FM_OUT_OF_MEMORY();
    memcpy((*plan)->inputs, inputs, (size_t)kernel->source.input_count * sizeof *inputs);
    memcpy((*plan)->outputs, outputs, (size_t)kernel->source.output_count * sizeof *outputs);
    fm_status status = fm_kernel_prepare(kernel, *plan);
    if (status == FM_OK && fm_layout_of(kernel->device, outputs).count > 0)
        status = fm_kernel_compile_plan(kernel, *plan);
    if (status != FM_OK)
        fm_kernel_plan_free(kernel->device, plan);
    return status;
}

fm_status fm_kernel_find_plan(fm_kernel *kernel, const fm_operand_form *inputs,
                              const fm_operand_form *outputs, fm_kernel_plan **plan)
{
    fm_kernel_plan **plans = kernel->plans;
    size_t at = 0;
    while (at < FM_COUNT(kernel->plans) && plans[at] &&
           !(same_forms(plans[at]->inputs, inputs, kernel->source.input_count) &&
             same_forms(plans[at]->outputs, outputs, kernel->source.output_count)))
        at++;
    if (at == FM_COUNT(kernel->plans))
        fm_kernel_plan_free(kernel->device, &plans[--at]);
    if (!plans[at])
        FM_TRY(make(kernel, inputs, outputs, &plans[at]));
    for (*plan = plans[at]; at > 0; at--)
        plans[at] = plans[at - 1];
    plans[0] = *plan;
    return FM_OK;
}
