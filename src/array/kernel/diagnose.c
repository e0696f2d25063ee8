/* A status says only that a fragment went wrong. So that fragment is run again, with shaders that
 * write down which thread did what. */
#include <inttypes.h>

#include "array/kernel/status.h"
#include "array/kernel/tile.h"
#include "array/primitives/primitives.h"

static size_t index_of_thread(const fm_tile_run *run, int lane)
{
    const fm_array *output = run->outputs[0];
    int block = output->grid.desc.block;
    size_t row = run->tile * (size_t)output->layout.side + (size_t)(block * run->area.y + lane / 2);
    return fm_row_start(&output->layout, row) + (size_t)(block * run->area.x + lane % 2);
}

static fm_message name_thread(const fm_tile_run *run, int lane, bool names_the_step)
{
    const fm_array *output = run->outputs[0];
    size_t index = index_of_thread(run, lane);
    const size_t *size = output->layout.size,
                 place[3] = { index % size[0], index / size[0] % size[1],
                              index / size[0] / size[1] };
    fm_message name = { "" };
    if (run->kernel->source.is_generated)
        return (fm_message){ "an element" };
    fm_message_add(&name, "thread %zu", index);
    if (output->ndim == 2)
        fm_message_add(&name, " (x = %zu, y = %zu)", place[0], place[1]);
    if (output->ndim == 3)
        fm_message_add(&name, " (x = %zu, y = %zu, z = %zu)", place[0], place[1], place[2]);
    if (names_the_step)
        fm_message_add(&name, " of step %.0f", run->plan->changing.step);
    return name;
}

static fm_status read_findings(fm_tile_run *run, double *findings)
{
    FM_TRY(fm_run_tile(run));
    for (int i = 0; i < FM_FINDINGS; i++) {
        const fm_texture *store = &run->stores[run->plan->schedule.findings[i]];
        FM_TRY(fm_read_element(run->kernel->device, store,
                               store->storage == FM_WORD ? FM_INT32 : FM_FLOAT32, run->area.x,
                               run->area.y, &findings[i]));
    }
    return FM_OK;
}

/* A loop that was kept within a pass may only need more passes. */
static bool find_remedy(const fm_schedule *schedule, fm_fault_kind kind, fm_strategy *remedy)
{
    enum {
        SHORTENING = 64
    };
    *remedy = schedule->strategy;
    if (!schedule->has_hasty_loops || (kind != FM_LOOP_TOO_LONG && kind != FM_LOOPS_TOO_LONG))
        return false;
    if (remedy->expects_short_loops) {
        remedy->expects_short_loops = false;
        return true;
    }
    remedy->turns_per_pass /= SHORTENING;
    return kind == FM_LOOPS_TOO_LONG && remedy->turns_per_pass > 0;
}

static fm_status explain(fm_tile_run *again, const fm_schedule *failed, bool names_the_step,
                         fm_strategy *remedy, fm_run_info *info)
{
    fm_kernel *kernel = again->kernel;
    const fm_schedule *schedule = &again->plan->schedule;
    fm_strategy strategy = failed->strategy;
    double findings[FM_FINDINGS], *values = info->fault_values;
    strategy.diagnoses = true;
    FM_TRY(fm_plan_sketch(kernel, again->plan, strategy));
    FM_TRY(fm_plan_build(kernel, again->plan));
    FM_TRY(read_findings(again, findings));

    /* llvmpipe's limit is on a group of threads, which one alone may not reach. */
    if (!(findings[FM_FOUND_FAULT] >= 1 && findings[FM_FOUND_FAULT] <= schedule->fault_count))
        return find_remedy(failed, FM_LOOPS_TOO_LONG, remedy)
                   ? FM_OK
                   : fm_source_fail(&kernel->source, FM_NOWHERE, FM_E_LOOP,
                                    "%s went wrong, but not when run alone. Most likely its nested "
                                    "loops and its "
                                    "neighbours' together pass the limit of %d iterations",
                                    name_thread(again, 0, names_the_step).text,
                                    fm_kernel_target(kernel).all_loops);
    const fm_fault *fault = &schedule->faults[(int)findings[FM_FOUND_FAULT] - 1];
    if (find_remedy(failed, fault->kind, remedy))
        return FM_OK;
    for (int i = 0; i < FM_FAULT_VALUES; i++) {
        values[i] =
            findings[fault->value_kinds[i] == FM_REAL ? FM_FOUND_REAL : FM_FOUND_WHOLES + i];
        values[i] += fault->value_kinds[i] == FM_UNSIGNED && values[i] < 0 ? 0x1p32 : 0;
    }
    const fm_target target = fm_kernel_target(kernel);
    int lane = findings[FM_FOUND_LANE] < FM_MOST_LANES ? (int)findings[FM_FOUND_LANE] : 0;
    info->fault_line =
        fault->offset == FM_NOWHERE ? 0 : fm_source_line(&kernel->source, fault->offset);
    info->fault_thread = (int64_t)index_of_thread(again, lane);
    return fm_report_fault(&kernel->source, &target, &again->plan->launch, fault, values,
                           name_thread(again, lane, names_the_step).text);
}

fm_status fm_diagnose(fm_tile_run *run, bool names_the_step, fm_strategy *remedy, fm_run_info *info)
{
    fm_device *device = run->kernel->device;
    fm_tile_run again = *run;
    FM_TRY(fm_locate_fault(device, run->statuses, run->area, &again.area));
    fm_free_stores(run);
    again.stores = NULL;
    again.progress = 0;
    again.plan = calloc(1, sizeof *again.plan);
    if (!again.plan)
        return FM_OUT_OF_MEMORY();
    again.plan->launch = run->plan->launch;
    again.plan->changing = run->plan->changing;
    fm_status status = explain(&again, &run->plan->schedule, names_the_step, remedy, info);
    fm_free_stores(&again);
    fm_plan_free(device, &again.plan);
    if (status != FM_E_NO_FIT && status != FM_E_DEVICE_MEMORY)
        return status;
    return fm_source_fail(
        &run->kernel->source, FM_NOWHERE, FM_E_INDEX,
        "a thread has gone wrong, and this device has no room to find out how. The "
        "device 'software' will say");
}
