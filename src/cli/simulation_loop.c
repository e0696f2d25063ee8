#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/simulation.h"

static fm_status load(sim_run *sim)
{
    fm_device *device = sim->run->device;
    FM_TRY(fm_device_enter(device));
    fm_status status = fm_device_leave(device, sim->kind->load_checkpoint(sim));
    fclose(sim->checkpoint);
    sim->checkpoint = NULL;
    return status;
}

static fm_status save(sim_run *sim)
{
    fm_device *device = sim->run->device;
    if (isinf(sim->checkpoint_seconds))
        return FM_OK;
    FM_TRY(fm_device_enter(device));
    FM_TRY(fm_device_leave(device, sim->kind->save_checkpoint(
                                       sim, fm_run_file(&sim->folder, FM_CHECKPOINT_NAME).text)));
    sim->saved_at = sim->record.steps;
    /* The checkpoint holds the tables' numbers too, so they can always be written afresh. */
    fm_status status = sim->kind->save_tables(sim);
    sim->last_saved = fm_os_seconds();
    return status;
}

/* Soon, since it is the user's own work, and may well make the flow diverge. */
static bool painting_is_unsaved(const sim_run *sim)
{
    double changed_at = sim->subject->changed_at;
    return isfinite(sim->checkpoint_seconds) && changed_at > sim->last_saved &&
           fm_os_seconds() - changed_at > 0.5;
}

/* Not before another step is done, or one that outlasts the interval would never be. */
static bool checkpoint_is_due(const sim_run *sim)
{
    if (painting_is_unsaved(sim))
        return true;
    return *sim->steps_done > FM_MAX(sim->saved_at, 0) && *sim->steps_done < sim->last_step &&
           fm_os_seconds() - sim->last_saved >= sim->checkpoint_seconds;
}

static int show_progress(void *user, const char *task, double done, double total)
{
    sim_run *sim = user;
    int64_t step = *sim->steps_done;
    if (sim->run->live)
        return live_should_stop() || checkpoint_is_due(sim);
    if (cli_progress_is_due(sim->run)) {
        char label[48], rate[48];
        double reached = (double)step + (task && strcmp(task, "step") == 0 ? done / total : 0);
        double per_second = (reached - (double)sim->first_step) / (fm_os_seconds() - sim->started);
        snprintf(label, sizeof label, "step %" PRId64, step);
        snprintf(rate, sizeof rate, "%.4g %s", per_second * sim->work_per_step,
                 sim->kind->rate_unit);
        sim->run->progress.may_end_early = sim->settled != NULL;
        cli_draw_progress(sim->run, label, fmin(1, reached / (double)sim->last_step),
                          per_second > 0 ? rate : NULL,
                          fmax(0, (double)sim->last_step - reached) / per_second);
    }
    return fm_process_should_stop() || checkpoint_is_due(sim);
}

static fm_status save_frame(sim_run *sim)
{
    fm_path paths[2];
    for (size_t i = 0; i < FM_COUNT(paths) && sim->kind->series[i]; i++)
        paths[i] = fm_run_frame(&sim->folder, sim->kind->series[i], sim->record.frames + 1);
    /* Nothing may cancel a frame, or the series would have a gap. */
    fm_set_progress(sim->run->device, NULL, NULL);
    FM_TRY(sim->kind->save_pictures(sim, paths));
    fm_set_progress(sim->run->device, show_progress, sim);
    sim->record.frames++;
    return FM_OK;
}

static fm_status advance(sim_run *sim)
{
    int64_t before = sim->record.steps, steps = sim->last_step - before,
            every = sim->frame_interval;
    if (sim->run->live) {
        int64_t allowed;
        FM_TRY(live_next(&sim->window, before, &allowed));
        if (allowed == 0)
            return FM_OK;
        steps = FM_MIN(steps, allowed);
    }
    double start = fm_os_seconds();
    fm_status status =
        sim->kind->advance(sim, every ? FM_MIN(steps, every - before % every) : steps);
    FM_TRY(status == FM_E_CANCELLED ? FM_OK : status);
    sim->stepping_seconds += fm_os_seconds() - start;
    sim->record.steps = *sim->steps_done;
    return every && sim->record.steps > before && sim->record.steps % every == 0 ? save_frame(sim)
                                                                                 : FM_OK;
}

static bool is_finished(const sim_run *sim)
{
    return sim->record.steps >= sim->last_step || (sim->settled && *sim->settled);
}

static fm_status loop(sim_run *sim)
{
    if (sim->checkpoint)
        FM_TRY(load(sim));
    if (sim->run->live)
        live_start(&sim->window, sim->run, sim->subject);
    sim->started = sim->last_saved = sim->run->progress.last_shown = fm_os_seconds();
    fm_set_progress(sim->run->device, show_progress, sim);
    while (!is_finished(sim) && !fm_process_should_stop()) {
        FM_TRY(advance(sim));
        show_progress(sim, NULL, 0, 0);
        if (checkpoint_is_due(sim) && !is_finished(sim))
            FM_TRY(save(sim));
    }
    if (sim->run->live)
        live_finish();
    return save(sim);
}

fm_status sim_loop(sim_run *sim, const char *variant)
{
    cli *run = sim->run;
    if (sim->checkpoint && strcmp(sim->record.variant, variant) != 0)
        cli_note(run, "going on with variant '%s' in place of '%s', which rounds differently",
                 variant, sim->record.variant);
    snprintf(sim->record.variant, sizeof sim->record.variant, "%s", variant);
    if (sim->is_endless) {
        sim->last_step = INT64_MAX;
        sim->settled = NULL;
    }
    fm_status status = loop(sim);
    fm_set_progress(run->device, NULL, NULL);
    cli_clear_progress(run);
    if (status == FM_OK)
        return is_finished(sim) || sim->is_endless ? FM_OK : FM_E_CANCELLED;
    fm_error_set(&run->error, "%s", fm_last_error(run->device));
    if (status == FM_E_DIVERGED)
        fm_error_append(&run->error, ". %s", sim->kind->on_divergence);
    if (sim->saved_at >= 0)
        fm_error_append(&run->error, ". The checkpoint of step %" PRId64 " is kept", sim->saved_at);
    return status;
}
