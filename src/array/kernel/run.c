/* A run's steps, and each step's passes. */
#include "array/kernel/run.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "compat/os.h"

typedef struct runner {
    fm_kernel *kernel;
    fm_kernel_plan *plan;
    const fm_run_desc *run;
    int64_t steps, fold;
    fm_array *between_steps[FM_MAX_ARRAYS], *between_passes[FM_MAX_ARRAYS];

    /* A fault shows only when its batch ends. So the run is repeated, and from the first pass of
     * that batch on, each is waited for. */
    int64_t passes, sound_passes, suspect;
} runner;

static fm_status draw(runner *r, const fm_kernel_pass *p, double share_of_step)
{
    fm_device *device = r->kernel->device;
    int beats = device->batch.beats;
    fm_status status = fm_kernel_draw(p, share_of_step);
    if (status == FM_OK && device->batch.beats != beats)
        r->sound_passes = r->passes;
    if (r->passes++ < r->suspect)
        return status;
    if (status == FM_OK)
        status = fm_batch_finish(device);
    return status == FM_E_INDEX ? fm_kernel_diagnose(p, r->steps > 1 || r->run->first_step > 0)
                                : status;
}

/* The passes write to the two sets by turns, so that the last writes the results. */
static fm_status run_step(runner *r, fm_kernel_pass *p, fm_array *const *results)
{
    const fm_source *source = &r->kernel->source;
    fm_array *const *sets[2] = { results, r->between_passes };
    int64_t left = FM_DIVIDE_UP(r->fold, r->plan->fold_turns) + fm_has_pass(source, FM_FINISH);
    p->stage = FM_START;
    p->targets = sets[left % 2];
    if (source->stages[FM_START])
        FM_TRY(draw(r, p, r->fold ? 0 : 1));
    for (int i = 0; i < source->output_count && !source->stages[FM_START]; i++)
        FM_TRY(fm_array_clear(p->targets[i]));
    for (p->first_k = 0; left-- > 0; p->first_k += p->turns) {
        p->turns = FM_MIN(r->plan->fold_turns, r->fold - p->first_k);
        p->stage = p->turns ? FM_FOLD : FM_FINISH;
        p->earlier = p->targets;
        p->targets = sets[left % 2];
        FM_TRY(draw(r, p, p->turns ? (double)p->turns / (double)r->fold : 0));
    }
    return FM_OK;
}

static fm_status run_steps(runner *r)
{
    const fm_source *source = &r->kernel->source;
    fm_kernel_pass p = { r->kernel, r->plan };
    memcpy(p.inputs, r->run->inputs, sizeof p.inputs);
    fm_progress_start(r->kernel->device, "run", (double)r->steps);
    r->passes = r->sound_passes = 0;
    for (int64_t step = 0; step < r->steps; step++) {
        fm_array *results[FM_MAX_ARRAYS];
        for (int i = 0; i < FM_MAX_ARRAYS; i++)
            results[i] = (r->steps - step) % 2 == 0 && r->between_steps[i] ? r->between_steps[i]
                                                                           : r->run->outputs[i];
        p.step = r->run->first_step + step;
        FM_TRY(run_step(r, &p, results));
        for (int i = 0; i < source->input_count; i++)
            if (source->inputs[i].fed_by >= 0)
                p.inputs[i] = results[source->inputs[i].fed_by];
    }
    return r->plan->is_checked ? fm_batch_finish(r->kernel->device) : FM_OK;
}

static fm_status run_and_explain(runner *r)
{
    for (;;) {
        r->suspect = INT64_MAX;
        fm_status status = run_steps(r);
        if (status == FM_E_INDEX) {
            r->suspect = r->sound_passes;
            status = run_steps(r);
        }
        /* Where all loops share one limit, fewer turns of the fold leave more for those inside it.
         */
        bool shares_a_limit = r->plan->has_canary || !r->plan->limit_is_per_loop;
        if (status != FM_E_LOOP || !r->fold || r->plan->fold_turns == 1 || !shares_a_limit)
            return status;
        r->plan->fold_turns = FM_MAX(1, r->plan->fold_turns / 32);
    }
}

static fm_status check_uniforms(fm_kernel *kernel)
{
    const fm_source *source = &kernel->source;
    fm_device *device = kernel->device;
    double limit = fm_exact_range(&device->caps, device->profile);
    for (const fm_source_uniform *u = source->uniforms;
         u < source->uniforms + source->uniform_count; u++) {
        if (!u->numbers && !u->has_initialiser)
            return fm_source_fail(
                source, u->line, FM_E_ARGUMENT,
                "the uniform '%s' has no value. Set it, or give it an initialiser", u->name);
        for (int i = 0; u->numbers && i < u->count; i++) {
            float value = (float)u->numbers[i], largest = 0;
            FM_TRY(fm_check_range(device, &value, 1, &largest));
            if (u->type->kind == 'i' && device->caps.glsl < 130 && fabs(u->numbers[i]) > limit)
                return FM_FAIL(
                    FM_E_RANGE,
                    "'%s' is %.0f, and under profile %s whole numbers are exact only up to %.0f",
                    u->name, u->numbers[i], fm_profile_name(device->profile), limit);
        }
    }
    return FM_OK;
}

static fm_status check_counts(fm_kernel *kernel, const fm_run_desc *run)
{
    const fm_source *source = &kernel->source;
    fm_device *device = kernel->device;
    if (run->fold < FM_EMPTY_FOLD || run->fold > INT32_MAX || run->steps < 0 ||
        run->first_step < 0 || run->steps > INT32_MAX - run->first_step || !(run->timeout >= 0))
        return FM_FAIL(
            FM_E_ARGUMENT,
            "the fold and the steps count from 0 to %d, and the timeout cannot be negative",
            INT32_MAX);
    if (!run->fold != !source->stages[FM_FOLD])
        return fm_source_fail(
            source, source->stages[FM_FOLD], FM_E_ARGUMENT, "%s",
            run->fold ? "a fold's length is given, but it has no function `void fold(int k)`"
                      : "this fold needs its length: --fold N, or .fold in C");
    int limit = fm_exact_range(&device->caps, device->profile);
    int64_t last = source->fold_counter && run->fold > limit ? run->fold
                   : source->step                            ? run->first_step + run->steps
                                                             : 0;
    if (last > limit)
        return fm_source_fail(source, last == run->fold ? source->fold_counter : source->step,
                              FM_E_RANGE,
                              "this counts to %" PRId64
                              ", and under profile %s whole numbers are exact only up to %d",
                              last - 1, fm_profile_name(device->profile), limit);
    return FM_OK;
}

static fm_status describe(const fm_kernel *kernel, const char *name, const fm_array *array,
                          fm_operand_form *form)
{
    if (!array || array->device != kernel->device)
        return FM_FAIL(FM_E_ARGUMENT, "'%s' needs an array of the kernel's device", name);
    *form = (fm_operand_form){ array->type,
                               array->ndim,
                               { array->shape[0], array->shape[1], array->shape[2] } };
    return FM_OK;
}

static fm_status describe_all(fm_kernel *kernel, const fm_run_desc *run, fm_operand_form *inputs,
                              fm_operand_form *outputs)
{
    const fm_source *source = &kernel->source;
    if ((source->input_count < FM_MAX_ARRAYS && run->inputs[source->input_count]) ||
        (source->output_count < FM_MAX_ARRAYS && run->outputs[source->output_count]))
        return FM_FAIL(FM_E_ARGUMENT, "%s is given more arrays than it has names for",
                       source->name);
    for (int i = 0; i < source->input_count; i++)
        FM_TRY(describe(kernel, source->inputs[i].name, run->inputs[i], &inputs[i]));
    for (int i = 0; i < source->output_count; i++) {
        FM_TRY(describe(kernel, source->outputs[i], run->outputs[i], &outputs[i]));
        for (int other = 0; other < FM_MAX_ARRAYS; other++)
            if (run->outputs[i] == run->inputs[other] ||
                (other != i && run->outputs[i] == run->outputs[other]))
                return FM_FAIL(
                    FM_E_FEEDBACK,
                    "the array for '%s' is also an input or another output; give it one of its own",
                    source->outputs[i]);
    }
    return FM_OK;
}

fm_status fm_kernel_show(fm_kernel *kernel, const fm_run_desc *run, char **shaders)
{
    fm_kernel_plan plan = { .is_checked = false };
    FM_TRY(describe_all(kernel, run, plan.inputs, plan.outputs));
    FM_TRY(fm_kernel_prepare(kernel, &plan));
    *shaders = fm_kernel_all_shaders(kernel, &plan);
    return *shaders ? FM_OK : FM_OUT_OF_MEMORY();
}

static fm_status allocate_spares(runner *r)
{
    const fm_source *source = &r->kernel->source;
    for (int i = 0; i < source->output_count && source->stages[FM_FOLD]; i++)
        FM_TRY(fm_array_create_like(r->run->outputs[i], &r->between_passes[i]));
    for (int i = 0; i < source->input_count && r->steps > 1; i++) {
        int output = source->inputs[i].fed_by;
        if (output >= 0 && !r->between_steps[output])
            FM_TRY(fm_array_create_like(r->run->outputs[output], &r->between_steps[output]));
    }
    return FM_OK;
}

fm_status fm_kernel_execute(fm_kernel *kernel, const fm_run_desc *run)
{
    fm_device *device = kernel->device;
    runner r = { kernel, NULL, run, FM_MAX(1, run->steps), FM_MAX(0, run->fold) };
    if (run->timeout > 0)
        device->progress.deadline = fm_os_seconds() + run->timeout;
    fm_operand_form inputs[FM_MAX_ARRAYS], outputs[FM_MAX_ARRAYS];
    FM_TRY(describe_all(kernel, run, inputs, outputs));
    FM_TRY(fm_kernel_find_plan(kernel, inputs, outputs, &r.plan));
    FM_TRY(check_counts(kernel, run));
    FM_TRY(check_uniforms(kernel));
    if (run->outputs[0]->layout.count == 0)
        return FM_OK;
    fm_status status = allocate_spares(&r);
    if (status == FM_OK)
        status = run_and_explain(&r);
    for (int i = 0; i < kernel->source.output_count; i++) {
        fm_array_mark_computed(run->outputs[i]);
        fm_array_free(&r.between_steps[i]);
        fm_array_free(&r.between_passes[i]);
    }
    if (status != FM_E_TIMEOUT)
        return status;
    return FM_FAIL(status, "%s reached its timeout of %g s, %.0f%% of the way through",
                   kernel->source.name, run->timeout,
                   floor(100 * device->progress.done / device->progress.total));
}
