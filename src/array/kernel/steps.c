/* A run's steps, each over every tile. */
#include "array/kernel/steps.h"

#include "array/kernel/status.h"
#include "array/kernel/tile.h"

typedef struct runner {
    fm_tile_run tile;
    const fm_run_desc *run;
    fm_run_info *info;
    fm_array *earlier[FM_MAX_ARRAYS]; /* each output that feeds, as the step before left it */
    int piece;                        /* fragments */

    /* Waiting after each step would be slow, so statuses are recorded, and looked at now and then.
     * If there is a fault, the run starts again, and waits from the last look on. */
    fm_texture record;
    int64_t sound_steps, first_awaited;
    bool starts_again, has_remedy;
    fm_strategy remedy;
} runner;

static fm_status judge(runner *r, bool waits)
{
    fm_tile_run *tile = &r->tile;
    fm_device *device = tile->kernel->device;
    int worst;
    if (!waits)
        return fm_record_statuses(device, tile->statuses, tile->area, &r->record);
    FM_TRY(fm_worst_status(device, tile->statuses, tile->area, &worst));
    r->info->reached_until &= worst == FM_FINISHED;
    if (worst <= FM_STILL_RUNNING)
        return FM_OK;
    r->starts_again = r->has_remedy = true;
    return fm_diagnose(tile, r->run->steps > 1 || r->run->first_step > 0, &r->remedy, r->info);
}

/* If every thread may loop to its limit, the first pieces are small, so that this shows soon. */
static fm_status run_tile(runner *r, bool waits)
{
    fm_tile_run *tile = &r->tile;
    const fm_array *output = tile->outputs[0];
    fm_rect whole = fm_whole(&output->grid.textures[tile->tile]);
    int largest = tile->kernel->device->software ? 1 << 16 : 1 << 20;
    for (int x = 0, y = 0; y < whole.height && !r->starts_again;
         r->piece = FM_MIN(4 * r->piece, largest)) {
        fm_rect *area = &tile->area;
        *area =
            (fm_rect){ x, y, FM_MIN(r->piece, whole.width - x),
                       FM_MIN(whole.height - y, x == 0 ? FM_MAX(1, r->piece / whole.width) : 1) };
        if (!tile->plan->may_run_away && !tile->plan->is_on_trial)
            *area = whole;
        tile->progress = (double)area->width * area->height / whole.width / whole.height /
                         (double)output->grid.tile_count;
        fm_status status = fm_run_tile(tile);
        if (status == FM_OK && tile->statuses)
            status = judge(r, waits);
        fm_free_stores(tile);
        FM_TRY(status);
        x = (x + area->width) % whole.width;
        y += x == 0 ? area->height : 0;
    }
    return FM_OK;
}

static fm_status look_at_record(runner *r)
{
    int worst;
    FM_TRY(fm_worst_status(r->tile.kernel->device, &r->record, fm_whole(&r->record), &worst));
    r->starts_again = worst > FM_STILL_RUNNING;
    if (r->starts_again)
        r->first_awaited = r->sound_steps;
    r->sound_steps = r->info->steps;
    return FM_OK;
}

static fm_status feed(runner *r)
{
    const fm_source *source = &r->tile.kernel->source;
    for (int i = 0; i < source->input_count; i++) {
        int output = source->inputs[i].fed_by;
        if (output >= 0 && !r->earlier[output])
            FM_TRY(fm_array_create_like(r->run->outputs[output], &r->earlier[output]));
        r->tile.inputs[i] = output >= 0 ? r->earlier[output] : r->tile.inputs[i];
    }
    for (int i = 0; i < source->output_count; i++)
        if (r->earlier[i])
            fm_grid_swap(&r->earlier[i]->grid, &r->run->outputs[i]->grid);
    return FM_OK;
}

static fm_status prepare_arrays(runner *r)
{
    const fm_source *source = &r->tile.kernel->source;
    const fm_kernel_plan *plan = r->tile.plan = r->tile.kernel->plans[0];
    for (int i = 0; i < source->input_count; i++) {
        r->tile.inputs[i] = r->run->inputs[i];
        int lanes =
            plan->launch.inputs[i].stays_packed ? FM_MOST_LANES : plan->schedule.strategy.lanes;
        if (plan->reads_input[i])
            FM_TRY(fm_array_set_lanes(r->run->inputs[i], lanes, true));
    }
    for (int i = 0; i < source->output_count; i++)
        FM_TRY(fm_array_prepare_target(r->run->outputs[i], plan->schedule.strategy.lanes));
    return FM_OK;
}

static fm_status run_steps(runner *r)
{
    fm_kernel *kernel = r->tile.kernel;
    fm_device *device = kernel->device;
    fm_run_info *info = r->info;
    FM_TRY(prepare_arrays(r));
    fm_progress_start(device, "run", (double)r->run->steps);
    bool always_waits = r->run->until || r->run->steps == 1 || r->tile.plan->may_run_away ||
                        r->tile.plan->schedule.stage_count > 1;
    int beats = device->batch.beats;
    while (info->steps < r->run->steps && !info->reached_until && !r->starts_again) {
        bool waits = always_waits || r->tile.plan->is_on_trial || info->steps >= r->first_awaited;
        if (info->steps > 0)
            FM_TRY(feed(r));
        fm_set_step(r->tile.plan, fm_kernel_has_integers(kernel), r->run->seed,
                    r->run->first_step + info->steps);
        info->reached_until = r->run->until != NULL;
        for (r->tile.tile = 0; r->tile.tile < r->run->outputs[0]->grid.tile_count; r->tile.tile++)
            FM_TRY(run_tile(r, waits));
        r->tile.plan->is_on_trial = false;
        device->progress.done = (double)++info->steps;
        if (r->record.id && !waits &&
            (device->batch.beats != beats || info->steps == r->run->steps)) {
            FM_TRY(look_at_record(r));
            beats = device->batch.beats;
        }
    }
    return FM_OK;
}

fm_status fm_run_steps(fm_kernel *kernel, const fm_run_desc *run, fm_run_info *info)
{
    enum {
        FIRST_PIECE = 64
    };
    for (int64_t first_awaited = INT64_MAX;;) {
        runner r = { { kernel, .outputs = run->outputs },
                     run,
                     info,
                     .piece = FIRST_PIECE,
                     .first_awaited = first_awaited };
        *info = (fm_run_info){ sizeof *info };
        fm_status status = run_steps(&r);
        fm_texture_free(kernel->device, &r.record);
        for (int i = 0; i < kernel->source.output_count; i++)
            fm_array_free(&r.earlier[i]);
        if (status != FM_OK || !r.starts_again)
            return status;
        first_awaited = r.has_remedy ? INT64_MAX : r.first_awaited;
        if (r.has_remedy)
            FM_TRY(fm_kernel_replan(kernel, r.remedy));
    }
}
