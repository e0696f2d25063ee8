#include "array/kernel/tile.h"

#include <math.h>

#include "array/kernel/status.h"
#include "lang/random.h"

static void split_bits(uint64_t bits, int each, double *parts)
{
    for (int i = 0; i < 64 / each; i++)
        parts[i] = (double)(bits >> i * each & ((UINT64_C(1) << each) - 1));
}

void fm_set_step(fm_kernel_plan *plan, bool has_integers, uint64_t seed, int64_t step)
{
    plan->changing.step = (double)step;
    if (!plan->schedule.draws_random_numbers)
        return;
    uint64_t key = fm_random_key(seed, step);
    split_bits(key, has_integers ? 32 : 8, plan->changing.key);
    split_bits(key * FM_COUNTER_STRIDE, has_integers ? 32 : 8, plan->changing.stride);
}

/* Where not all of an input's tiles can be bound, those around the same share of the way are. */
static void place_windows(const fm_tile_run *run)
{
    size_t own_tiles = run->outputs[0]->layout.tile_count;
    for (int i = 0; i < run->kernel->source.input_count; i++) {
        size_t window = (size_t)run->plan->schedule.windows[i],
               tiles = run->inputs[i]->layout.tile_count;
        run->plan->changing.windows[i] =
            window < tiles
                ? (double)(((2 * run->tile + 1) * tiles / (2 * own_tiles) + tiles - window / 2) %
                           tiles)
                : 0;
    }
}

static fm_texture *texture_for(const fm_tile_run *run, const fm_texture_use *use)
{
    if (use->role == FM_STORE)
        return &run->stores[use->index];
    const fm_grid *grid =
        use->role == FM_OUTPUT ? &run->outputs[use->index]->grid : &run->inputs[use->index]->grid;
    if (use->role != FM_WINDOW_TILE)
        return &grid->textures[run->tile];
    return &grid->textures[((size_t)run->plan->changing.windows[use->index] + (size_t)use->slot) %
                           grid->tile_count];
}

static fm_status draw(fm_tile_run *run, const fm_draw *d, bool counts)
{
    fm_device *device = run->kernel->device;
    const fm_texture *whole = &run->outputs[0]->grid.textures[run->tile];
    fm_texture targets[FM_MAX_TARGETS];
    fm_pass pass = { d->ready->program,
                     .settings = d->ready->settings,
                     .setting_count = d->ready->setting_count,
                     .targets = targets,
                     .target_count = d->write_count,
                     .area = run->area,
                     .cost = d->work,
                     .progress = counts ? run->progress * d->work / run->plan->fragment_work : 0 };
    for (int i = 0; i < d->read_count; i++)
        pass.inputs[i] = (fm_input){ d->reads[i].sampler, texture_for(run, &d->reads[i]) };
    for (int i = 0; i < d->write_count; i++) {
        fm_texture *target = texture_for(run, &d->writes[i]);
        if (!target->id) {
            const fm_store *store = &run->plan->schedule.stores[d->writes[i].index];
            FM_TRY(fm_texture_new_as(device, target, whole->width, whole->height, store->channels,
                                     store->holds_words ? FM_WORD : FM_SINGLE));
        }
        targets[i] = *target;
    }
    /* One thread may take far longer than the last, so no batch holds so many that a surprise would
     * be serious. */
    if (d->open_turns > 0)
        pass.program->most_work = pass.cost * (device->software ? 1 << 16 : 1 << 19);
    run->plan->work_done += d->work * run->area.width * run->area.height;
    return fm_pass_run(device, &pass);
}

static fm_status draw_stage(fm_tile_run *run, const fm_stage *stage, bool counts)
{
    for (int i = 0; i < stage->draw_count; i++)
        FM_TRY(draw(run, &stage->draws[i], counts));
    return FM_OK;
}

/* Looking means waiting for the device. So it is done less often as the passes go on, and for
 * faults alone, only when a batch has just been waited for anyway. */
static fm_status run_loop(fm_tile_run *run, int index, int *worst)
{
    enum {
        MOST_UNSEEN_PASSES = 64
    };
    fm_device *device = run->kernel->device;
    const fm_schedule *schedule = &run->plan->schedule;
    const fm_stage *stage = &schedule->stages[index];
    int beats = device->batch.beats;
    for (int64_t pass = 0, next_look = 1; pass * stage->turns_per_pass < stage->turns; pass++) {
        run->plan->changing.pass = (double)pass;
        run->plan->changing.turns =
            (double)FM_MIN(stage->turns_per_pass, stage->turns - pass * stage->turns_per_pass);
        if (stage->status &&
            (stage->may_end_early ? pass == next_look : device->batch.beats != beats)) {
            FM_TRY(draw(run, stage->status, false));
            run->statuses = texture_for(run, stage->status->writes);
            FM_TRY(fm_worst_status(device, run->statuses, run->area, worst));
            if (*worst != FM_STILL_RUNNING)
                return FM_OK;
            next_look = pass + FM_MIN(MOST_UNSEEN_PASSES, 1 + pass / 4);
            beats = device->batch.beats;
        }
        FM_TRY(draw_stage(run, stage, pass == 0 || !stage->may_end_early));
        for (int i = 0; i < schedule->store_count; i++)
            if (schedule->stores[i].follower != FM_NO_STORE && schedule->stores[i].stage == index)
                fm_texture_swap(&run->stores[i], &run->stores[schedule->stores[i].follower]);
    }
    return FM_OK;
}

fm_status fm_run_tile(fm_tile_run *run)
{
    const fm_schedule *schedule = &run->plan->schedule;
    const fm_grid *grid = &run->outputs[0]->grid;
    run->stores =
        schedule->store_count ? calloc((size_t)schedule->store_count, sizeof *run->stores) : NULL;
    if (schedule->store_count && !run->stores)
        return FM_OUT_OF_MEMORY();
    run->plan->changing.first_row = (double)run->tile * grid->desc.largest[1];
    place_windows(run);
    for (int s = 0; s < schedule->stage_count; s++) {
        int worst = FM_FINISHED;
        FM_TRY(schedule->stages[s].is_loop ? run_loop(run, s, &worst)
                                           : draw_stage(run, &schedule->stages[s], true));
        if (worst > FM_STILL_RUNNING)
            return FM_OK;
        for (int i = 0; i < schedule->store_count; i++)
            if (schedule->stores[i].last_stage == s)
                fm_texture_free(run->kernel->device, &run->stores[i]);
    }
    run->statuses = schedule->status == FM_NO_STORE ? NULL : &run->stores[schedule->status];
    return FM_OK;
}

void fm_free_stores(fm_tile_run *run)
{
    for (int i = 0; run->stores && i < run->plan->schedule.store_count; i++)
        fm_texture_free(run->kernel->device, &run->stores[i]);
    free(run->stores);
    run->stores = NULL;
}
