/* From a kernel's text to programs that fit the chip. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "array/kernel/plan.h"
#include "device/extended.h"
#include "lang/functions.h"

enum {
    LEAST_BUDGET = 2,
    OLD_CHIPS_TURNS = 255
};

static void describe_loops(const fm_device *device, fm_target *target)
{
    int allowed = device->caps.loop_limit, real = device->unlimited.loop_limit;
    /* An old chip limits each loop, and llvmpipe 22 all of them together. On others, it is for the
     * watchdog's sake that we do. */
    bool counts_together = real > OLD_CHIPS_TURNS && real < FM_LONGEST_LOOP;
    target->all_loops = real <= OLD_CHIPS_TURNS ? target->exact_range
                        : counts_together       ? real - real / 128
                                                : FM_USUAL_MAX_ITERATIONS;
    target->all_loops = FM_MIN(target->all_loops, target->exact_range);
    /* LLVM traces the shared count back through every earlier loop. */
    target->compiles_loops_slowly = counts_together;
    /* A loop must notice its limit on a turn that the chip still makes. */
    target->longest_loop = allowed < real || real <= OLD_CHIPS_TURNS
                               ? FM_MAX(0, FM_MIN(allowed, real - 1))
                               : target->all_loops;
}

fm_target fm_kernel_target(const fm_kernel *kernel)
{
    const fm_device *device = kernel->device;
    fm_caps caps = device->caps;
    bool has_integers = fm_kernel_has_integers(kernel);
    caps.glsl = has_integers ? caps.glsl : 120;
    /* ES 3 runs ES 1.00 shaders, but without their extension for more targets. */
    if (kernel->dialect == FM_GLSL_ES_100 && device->gl.context.api != FM_API_ES2)
        caps.draw_buffers = 1;
    fm_target target = {
        fm_profile_name(device->profile), kernel->dialect, has_integers,
        fm_exact_range(&caps, device->profile), caps.mantissa_bits, caps.max_exponent,
        caps.infinities, caps.float_textures, FM_MIN(caps.draw_buffers, FM_MAX_TARGETS),
        caps.texture_units, .mixes_targets = device->caps.glsl >= 130,
        /* llvmpipe takes longer to check an index than to scale a coordinate. Under 3.30 it
         * does so all the same, so that a machine with no GPU can test it. */
        .fetches_by_index = has_integers && (!device->software || kernel->dialect == FM_GLSL_330),
        .misplaces_stores = device->misplaces_stores, .trusted = device->trusted_functions
    };
    describe_loops(device, &target);
    if (caps.mantissa_bits < 24 || !caps.infinities)
        target.trusted = (1U << FM_EXPONENTIAL_FUNCTIONS) - 1;
    return target;
}

fm_draw *fm_draw_at(const fm_stage *stage, int index)
{
    return index < stage->draw_count    ? &stage->draws[index]
           : index == stage->draw_count ? stage->status
                                        : NULL;
}

static void clear(fm_device *device, fm_schedule *schedule)
{
    for (const fm_stage *stage = schedule->stages;
         device && stage && stage < schedule->stages + schedule->stage_count; stage++)
        for (int i = 0; fm_draw_at(stage, i); i++)
            if (fm_draw_at(stage, i)->ready)
                fm_program_free(device, &fm_draw_at(stage, i)->ready->program);
    fm_schedule_free(schedule);
}

void fm_plan_free(fm_device *device, fm_kernel_plan **plan)
{
    if (*plan)
        clear(device, &(*plan)->schedule);
    free(*plan);
    *plan = NULL;
}

static void take_stock(fm_kernel_plan *plan)
{
    const double many_turns = 4096;
    const fm_schedule *schedule = &plan->schedule;
    plan->fragment_work = 0;
    plan->may_run_away = plan->is_on_trial = false;
    for (int s = 0; s < schedule->stage_count; s++) {
        const fm_stage *stage = &schedule->stages[s];
        double passes = stage->is_loop && !stage->may_end_early
                            ? ceil((double)stage->turns / stage->turns_per_pass)
                            : 1;
        plan->may_run_away |= stage->may_end_early && (double)stage->turns > many_turns;
        for (int i = 0; fm_draw_at(stage, i); i++) {
            const fm_draw *draw = fm_draw_at(stage, i);
            plan->fragment_work += draw == stage->status ? 0 : passes * draw->work;
            plan->may_run_away |= draw->open_turns > many_turns;
            plan->is_on_trial |= draw->open_turns > 0 && schedule->has_hasty_loops &&
                                 schedule->strategy.expects_short_loops;
            for (int j = 0; j < draw->read_count; j++)
                if (draw->reads[j].role != FM_STORE)
                    plan->reads_input[draw->reads[j].index] = true;
        }
    }
}

fm_status fm_plan_sketch(fm_kernel *kernel, fm_kernel_plan *plan, fm_strategy strategy)
{
    fm_device *device = kernel->device;
    for (;;) {
        const fm_target target = fm_kernel_target(kernel);
        clear(device, &plan->schedule);
        fm_status status = fm_compile(&kernel->source, &target, &plan->launch, strategy,
                                      !kernel->has_warned, &plan->schedule);
        kernel->has_warned = true;
        if (status == FM_E_NO_FIT &&
            strategy.budget > LEAST_BUDGET) { /* for want of texture units */
            strategy.budget /= 2;
            continue;
        }
        FM_TRY(status);
        FM_TRY(fm_measure_functions(device, plan->schedule.functions & ~target.trusted));
        if (plan->schedule.has_local_arrays)
            FM_TRY(fm_try_stores(device));
        if (fm_kernel_target(kernel).trusted == target.trusted &&
            device->misplaces_stores == target.misplaces_stores)
            break;
    }
    plan->generation = kernel->source.generation;
    take_stock(plan);
    fm_status status =
        plan->schedule.extended_at == FM_NOWHERE ? FM_OK : fm_check_extended(device, true);
    return status == FM_OK ? FM_OK
                           : fm_source_fail(&kernel->source, plan->schedule.extended_at, status,
                                            "%s", fm_error()->text);
}

static fm_setting setting_for(const fm_kernel *kernel, fm_kernel_plan *plan,
                              const fm_draw_uniform *uniform)
{
    const fm_source *source = &kernel->source;
    const char *name = uniform->name;
    fm_changing_uniforms *changing = &plan->changing;
    if (uniform->users >= 0)
        return (fm_setting){ name, source->uniforms[uniform->users].numbers,
                             source->uniforms[uniform->users].count };
    const double *value = strcmp(name, "fm_step") == 0        ? &changing->step
                          : strcmp(name, "fm_first_row") == 0 ? &changing->first_row
                          : strcmp(name, "fm_pass") == 0      ? &changing->pass
                          : strcmp(name, "fm_turns") == 0     ? &changing->turns
                                                              : &uniform->value;
    for (int i = 0; i < source->input_count && strncmp(name, "fm_window_", 10) == 0; i++)
        if (strcmp(name + 10, source->inputs[i].name) == 0)
            value = &changing->windows[i];
    return (fm_setting){ name, value, 1 };
}

static fm_status make_ready(fm_kernel *kernel, fm_kernel_plan *plan, fm_draw *draw)
{
    static const double truth = 1, infinity = INFINITY;
    const fm_setting libraries[] = { { "fm_true", &truth, 1 },
                                     { "fm_infinity", &infinity, 1 },
                                     { "fm_key", plan->changing.key, FM_KEY_BYTES },
                                     { "fm_stride", plan->changing.stride, FM_KEY_BYTES } };
    size_t count = (size_t)draw->uniform_count + FM_COUNT(libraries);
    fm_ready_draw *ready = draw->ready = fm_arena_take(&plan->schedule.memory, sizeof *ready);
    if (!ready ||
        !(ready->settings = fm_arena_take(&plan->schedule.memory, count * sizeof *ready->settings)))
        return FM_OUT_OF_MEMORY();
    for (int i = 0; i < draw->uniform_count; i++)
        ready->settings[i] = setting_for(kernel, plan, &draw->uniforms[i]);
    memcpy(ready->settings + draw->uniform_count, libraries, sizeof libraries);
    ready->setting_count = (int)count;
    return fm_program_new(kernel->device, kernel->source.name, draw->shader, &ready->program);
}

/* `size` is that of the draw which failed. */
static fm_status make_all_ready(fm_kernel *kernel, fm_kernel_plan *plan, int *size)
{
    for (int s = 0; s < plan->schedule.stage_count; s++) {
        for (int i = 0; fm_draw_at(&plan->schedule.stages[s], i); i++) {
            fm_draw *draw = fm_draw_at(&plan->schedule.stages[s], i);
            *size = draw->size;
            FM_TRY(make_ready(kernel, plan, draw));
        }
    }
    return FM_OK;
}

/* Only the driver knows what fits. Fixed shapes make a shader smaller, and so do more passes. */
fm_status fm_plan_build(fm_kernel *kernel, fm_kernel_plan *plan)
{
    for (;;) {
        int size = 0;
        fm_strategy strategy = plan->schedule.strategy;
        fm_status status = make_all_ready(kernel, plan, &size);
        if (status != FM_E_NO_FIT)
            return status;
        if (strategy.fixes_shapes && strategy.budget <= LEAST_BUDGET)
            return FM_FAIL(
                status,
                "%s, even with one operation in each pass. The device 'software' runs any kernel",
                fm_error()->text);
        if (strategy.fixes_shapes)
            strategy.budget = FM_MAX(LEAST_BUDGET, FM_MIN(strategy.budget, size) * 3 / 4);
        strategy.fixes_shapes = true;
        FM_TRY(fm_plan_sketch(kernel, plan, strategy));
    }
}
