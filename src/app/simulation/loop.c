#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/simulation/simulation.h"

static fm_status get_numbers(void *file, float *numbers, size_t count)
{
    return fm_checkpoint_get(file, numbers, count);
}

static fm_status load(sim_run *sim)
{
    fm_status status =
        sim->kind->move_state(sim, &(fm_state_stream){ true, get_numbers, sim->checkpoint });
    fclose(sim->checkpoint);
    sim->checkpoint = NULL;
    const char *variant = sim->kind->position(sim).variant;
    if (status == FM_OK && strcmp(sim->record.variant, variant) != 0)
        fm_warn("going on with variant '%s' in place of '%s', which rounds differently", variant,
                sim->record.variant);
    return status;
}

static void note_position(sim_run *sim)
{
    sim_position position = sim->kind->position(sim);
    sim->record.steps = position.steps;
    snprintf(sim->record.variant, sizeof sim->record.variant, "%s", position.variant);
}

typedef struct saver {
    int64_t steps;
    fm_checkpoint_writer writer;
} saver;

static fm_status put_numbers(void *user, float *numbers, size_t count)
{
    saver *s = user;
    bool all_finite = true;
    for (size_t i = 0; i < count; i++)
        all_finite &= isfinite(numbers[i]) != 0;
    fm_checkpoint_put(&s->writer, numbers, count);
    return all_finite ? FM_OK
                      : FM_FAIL(FM_E_DIVERGED, "it has diverged by step %" PRId64, s->steps);
}

/* A run that is about to write its results replaces another only once those are written too. */
static fm_status save(sim_run *sim, bool results_follow)
{
    if (isinf(sim->checkpoint_seconds))
        return FM_OK;
    saver s = { sim->record.steps };
    fm_path path = fm_run_file(&sim->folder, FM_CHECKPOINT_NAME);
    FM_TRY(sim->kind->begin_checkpoint(sim, &s.writer, path.text));
    FM_TRY(fm_checkpoint_finish(
        &s.writer, sim->kind->move_state(sim, &(fm_state_stream){ false, put_numbers, &s })));
    sim->saved_at = sim->folder.is_staged ? sim->saved_at : sim->record.steps;
    /* The checkpoint holds the tables' numbers too, so they can always be written afresh. */
    FM_TRY(sim->kind->save_tables(sim));
    sim->last_saved = fm_os_seconds();
    if (results_follow)
        return FM_OK;
    sim->saved_at = sim->record.steps;
    return fm_run_folder_commit(&sim->folder);
}

/* Soon, since it is the user's own work, and may well make the flow diverge. */
static bool painting_is_unsaved(const sim_run *sim)
{
    double changed_at = sim->window.screen ? sim->window.subject->changed_at : 0;
    return isfinite(sim->checkpoint_seconds) && changed_at > sim->last_saved &&
           fm_os_seconds() - changed_at > 0.5;
}

/* Not before another step is done, or one that outlasts the interval would never be. */
static bool checkpoint_is_due(const sim_run *sim)
{
    if (painting_is_unsaved(sim))
        return true;
    int64_t steps = sim->kind->position(sim).steps;
    return steps > FM_MAX(sim->saved_at, 0) && steps < sim->last_step &&
           fm_os_seconds() - sim->last_saved >= sim->checkpoint_seconds;
}

static int show_progress(void *user, const char *task, double done, double total)
{
    sim_run *sim = user;
    int64_t step = sim->kind->position(sim).steps;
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
    fm_path paths[FM_COUNT(sim->run->command->series)];
    for (size_t i = 0; i < FM_COUNT(paths) && sim->run->command->series[i]; i++)
        paths[i] = fm_run_frame(&sim->folder, sim->run->command->series[i], sim->record.frames + 1);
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
    note_position(sim);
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
    note_position(sim);
    FM_TRY(fm_run_folder_tidy(&sim->folder, sim->record.frames));
    if (sim->run->live) {
        fm_subject *subject;
        FM_TRY(sim->kind->watch(sim, &subject));
        FM_TRY(live_start(&sim->window, sim->run, subject));
    }
    sim->started = sim->last_saved = sim->run->progress.last_shown = fm_os_seconds();
    fm_set_progress(sim->run->device, show_progress, sim);
    while (!is_finished(sim) && !fm_process_should_stop()) {
        FM_TRY(advance(sim));
        show_progress(sim, NULL, 0, 0);
        if (checkpoint_is_due(sim) && !is_finished(sim))
            FM_TRY(save(sim, false));
    }
    live_finish(&sim->window);
    return save(sim, is_finished(sim) || sim->is_endless);
}

fm_status sim_loop(sim_run *sim)
{
    cli *run = sim->run;
    if (sim->is_endless) {
        sim->last_step = INT64_MAX;
        sim->settled = NULL;
    }
    fm_status status = loop(sim);
    fm_set_progress(run->device, NULL, NULL);
    cli_clear_progress(run);
    if (status == FM_OK)
        return is_finished(sim) || sim->is_endless ? FM_OK : FM_E_CANCELLED;

    if (status == FM_E_DIVERGED)
        fm_error_append(". %s", sim->kind->on_divergence);
    if (sim->saved_at >= 0)
        fm_error_append(". The checkpoint of step %" PRId64 " is kept", sim->saved_at);
    return status;
}
