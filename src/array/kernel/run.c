/* Checking a run's description, and finding its plan. */
#include <math.h>
#include <string.h>

#include "array/kernel/steps.h"
#include "base/buffer.h"
#include "compat/os.h"

static fm_status check_uniforms(const fm_kernel *kernel, int exact_range)
{
    const fm_source *source = &kernel->source;
    fm_device *device = kernel->device;
    for (const fm_source_uniform *u = source->uniforms;
         u < source->uniforms + source->uniform_count; u++) {
        for (int i = 0; i < u->count; i++) {
            float value = (float)u->numbers[i], largest = 0;
            FM_TRY(fm_check_range(device, &value, 1, &largest));
            if (u->kind == FM_SIGNED && !fm_kernel_has_integers(kernel) &&
                fabs(u->numbers[i]) > exact_range)
                return FM_FAIL(
                    FM_E_RANGE,
                    "'%s' is %.0f, and under profile %s whole numbers are exact only up to %d",
                    u->name, u->numbers[i], fm_profile_name(device->profile), exact_range);
        }
    }
    return FM_OK;
}

static fm_status describe(const fm_kernel *kernel, const char *name, const fm_array *array,
                          fm_form *form)
{
    if (!array || array->device != kernel->device)
        return FM_FAIL(FM_E_ARGUMENT, "'%s' needs an array of the kernel's device", name);
    *form = (fm_form){ array->type,
                       array->ndim,
                       { array->shape[0], array->shape[1], array->shape[2] },
                       array->layout };
    return FM_OK;
}

static fm_status describe_arrays(const fm_kernel *kernel, const fm_run_desc *run, fm_launch *launch)
{
    const fm_source *source = &kernel->source;
    if ((source->input_count < FM_MAX_ARRAYS && run->inputs[source->input_count]) ||
        (source->output_count < FM_MAX_ARRAYS && run->outputs[source->output_count]))
        return FM_FAIL(FM_E_ARGUMENT, "%s is given more arrays than it has names for",
                       source->name);
    for (int i = 0; i < source->input_count; i++)
        FM_TRY(describe(kernel, source->inputs[i].name, run->inputs[i], &launch->inputs[i]));
    for (int i = 0; i < source->output_count; i++) {
        FM_TRY(describe(kernel, source->outputs[i], run->outputs[i], &launch->outputs[i]));
        for (int other = 0; other < FM_MAX_ARRAYS; other++)
            if (run->outputs[i] == run->inputs[other] ||
                (other != i && run->outputs[i] == run->outputs[other]))
                return FM_FAIL(
                    FM_E_FEEDBACK,
                    "the array for '%s' is also an input or another output; give it one of its own",
                    source->outputs[i]);
    }
    /* A look at part of a large array is not worth unpacking it. */
    for (int i = 0; i < source->input_count; i++)
        launch->inputs[i].stays_packed =
            fm_array_lanes(run->inputs[i]) > 1 &&
            launch->inputs[i].layout.count > launch->outputs->layout.count;
    return FM_OK;
}

/* It gives `run` its number of steps. */
static fm_status plan_run(fm_kernel *kernel, fm_run_desc *run)
{
    enum {
        LIKELY_STEPS = 100 /* before `until` ends them */
    };
    int exact_range = fm_kernel_target(kernel).exact_range;
    if (run->fold < FM_EMPTY_FOLD || run->fold > INT32_MAX || run->steps < 0 ||
        run->first_step < 0 || run->steps > INT32_MAX - run->first_step ||
        run->max_iterations < 0 || run->max_iterations > INT32_MAX || !(run->timeout >= 0))
        return FM_FAIL(FM_E_ARGUMENT,
                       "the fold, the steps and the iterations count from 0 to %d, and the timeout "
                       "cannot be negative",
                       INT32_MAX);
    run->steps = FM_MAX(1, run->steps || !run->until ? run->steps : exact_range - run->first_step);

    fm_launch launch;
    FM_TRY(describe_arrays(kernel, run, &launch));
    launch.fold = run->fold;
    launch.max_iterations = run->max_iterations ? run->max_iterations : FM_USUAL_MAX_ITERATIONS;
    launch.watched = run->until ? fm_source_find_output(&kernel->source, run->until) : -1;
    if (run->until && launch.watched < 0)
        return FM_FAIL(FM_E_ARGUMENT,
                       "the steps are to go on until '%.80s' is zero, but that is not an output",
                       run->until);
    /* Rounded up, so that one plan serves many calls. */
    for (launch.last_step = 1023; launch.last_step < run->first_step + run->steps - 1;)
        launch.last_step = 2 * launch.last_step + 1;
    FM_TRY(check_uniforms(kernel, exact_range));
    return fm_kernel_find_plan(kernel, &launch,
                               run->until ? FM_MIN(run->steps, LIKELY_STEPS) : run->steps);
}

fm_status fm_kernel_execute(fm_kernel *kernel, const fm_run_desc *given)
{
    fm_device *device = kernel->device;
    fm_run_desc run = *given;
    fm_run_info info = { sizeof info };
    FM_TRY(plan_run(kernel, &run));
    if (run.timeout > 0)
        device->progress.deadline = fm_os_seconds() + run.timeout;
    fm_status status = FM_OK;
    if (run.outputs[0]->layout.count > 0)
        status = fm_run_steps(kernel, &run, &info);
    else
        info = (fm_run_info){ sizeof info, run.until ? 1 : run.steps, run.until != NULL };
    if (status != FM_OK)
        info.steps = info.reached_until = 0;
    if (run.info)
        FM_TRY(fm_write_info(run.info, &info));
    if (status == FM_E_LOOP) /* so that the next run does not inherit its last resorts */
        fm_plan_free(device, &kernel->plans[0]);
    if (status == FM_E_TIMEOUT)
        return FM_FAIL(status, "%s reached its timeout of %g s, %.0f%% of the way through",
                       kernel->source.name, run.timeout,
                       floor(100 * device->progress.done / device->progress.total));
    return status;
}

static fm_status show(fm_kernel *kernel, fm_run_desc run, fm_bytes *text)
{
    FM_TRY(plan_run(kernel, &run));
    const fm_schedule *schedule = &kernel->plans[0]->schedule;
    for (int s = 0; s < schedule->stage_count; s++) {
        const fm_stage *stage = &schedule->stages[s];
        for (int i = 0; i < stage->draw_count; i++) {
            fm_message heading = { "" };
            fm_message_add(&heading, "\n// ======== The next shader");
            if (stage->is_loop)
                fm_message_add(&heading, ", drawn again for each %d iterations",
                               stage->turns_per_pass);
            fm_message_add(&heading, " ========\n");
            FM_TRY(fm_bytes_add(text, heading.text, text->length ? strlen(heading.text) : 0));
            FM_TRY(fm_bytes_add(text, stage->draws[i].shader, strlen(stage->draws[i].shader)));
        }
    }
    return fm_bytes_add(text, "", 0);
}

fm_status fm_kernel_show(fm_kernel *kernel, const fm_run_desc *run, char **shaders)
{
    fm_bytes text = { 0 };
    *shaders = NULL;
    FM_TRY(fm_device_enter(kernel->device));
    fm_status status = fm_device_leave(kernel->device, show(kernel, *run, &text));
    if (status == FM_OK)
        *shaders = text.text;
    else
        free(text.text);
    return status;
}
