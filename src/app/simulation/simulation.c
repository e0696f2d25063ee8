#include "app/simulation/simulation.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/files/npy.h"
#include "app/files/shared_file.h"

fm_status sim_parse(sim_run *sim, const cli_option *options, const char *subject)
{
    const int64_t most_steps = 1000000000000000;
    cli *run = sim->run;
    const char *steps = NULL, *frames = NULL, *every = NULL;
    sim->folder = (fm_run_folder){ run, .lock.descriptor = -1 };
    sim->saved_at = -1;
    const cli_option shared[] = { { "output", 'o', .value = &sim->folder.path },
                                  { "steps", .value = &steps },
                                  { "frames", .value = &frames },
                                  { "resume", .flag = &sim->folder.resume },
                                  { "overwrite", .flag = &sim->folder.overwrite },
                                  { "checkpoint-every", .value = &every },
                                  { "live", .flag = &run->live },
                                  { "paused", .flag = &run->paused },
                                  { "variant", .value = &sim->variant },
                                  { 0 } };
    FM_TRY(cli_parse_both(run, shared, options));
    if (run->argument_count != 1 || !sim->folder.path)
        return FM_FAIL(FM_E_ARGUMENT, "%s takes %s and -o DIR; see `fragmill %s --help`",
                       run->command->name, subject, run->command->name);
    FM_TRY(cli_will_read(run, run->arguments[0]));
    FM_TRY(cli_whole("--steps", steps, !sim->kind->allows_zero_steps, most_steps, &sim->total));
    sim->has_total = steps != NULL;
    FM_TRY(cli_whole("--frames", frames, 1, most_steps, &sim->frame_interval));
    sim->is_endless = run->live && !steps;
    bool never = every && strcmp(every, "never") == 0;
    sim->checkpoint_seconds = never ? HUGE_VAL : 300;
    return cli_real("--checkpoint-every", never ? NULL : every, 0, 1e9, &sim->checkpoint_seconds);
}

fm_status sim_open_folder(sim_run *sim)
{
    FM_TRY(fm_run_folder_open(&sim->folder));
    if (!sim->folder.has_checkpoint) {
        if (sim->folder.resume)
            fm_warn("%s has no checkpoint yet, so this starts from step 0", sim->folder.path);
        return FM_OK;
    }
    fm_path path = fm_run_file(&sim->folder, FM_CHECKPOINT_NAME);
    sim->checkpoint = fopen(path.text, "rb");
    fm_status status = sim->checkpoint ? sim->kind->read_checkpoint(sim)
                                       : FM_FAIL(FM_E_FILE, "%s", strerror(errno));
    if (status != FM_OK)
        return FM_FAIL(status, "%s: %s", path.text, fm_error()->text);
    if ((sim->total || sim->has_total) && !sim->is_endless && sim->record.steps > sim->total)
        return FM_FAIL(FM_E_ARGUMENT,
                       "%s is at step %" PRId64 ", already past the total of %" PRId64
                       "; give a larger --steps",
                       path.text, sim->record.steps, sim->total);
    sim->first_step = sim->saved_at = sim->record.steps;
    fm_note("resuming from step %" PRId64, sim->record.steps);
    return FM_OK;
}

fm_status sim_open_device(sim_run *sim, const fm_job *job)
{
    if (!sim->run->device)
        FM_TRY(cli_open(sim->run, false));
    return fm_want_variant(sim->run->device, job,
                           sim->variant || !sim->checkpoint ? sim->variant : sim->record.variant,
                           sim->variant != NULL);
}

fm_status sim_close(sim_run *sim, fm_status status)
{
    if (sim->checkpoint)
        fclose(sim->checkpoint);
    sim->checkpoint = NULL;
    live_finish(&sim->window);
    fm_run_folder_close(&sim->folder);
    bool was_stopped =
        status == FM_OK ? sim->is_endless : status == FM_E_CANCELLED && sim->started > 0;
    if (!was_stopped)
        return status;
    return FM_FAIL(FM_E_CANCELLED, "stopped at step %" PRId64 "%s", sim->record.steps,
                   isinf(sim->checkpoint_seconds) ? ", with no new checkpoint"
                                                  : "; add --resume to the same command to go on");
}

fm_status sim_save_array(sim_run *sim, const char *name, const fm_host_array *array)
{
    fm_path path = fm_run_file(&sim->folder, name);
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path.text));
    fm_npy_write(file.stream, array);
    return fm_finish_writing(&file, path.text);
}

double sim_rate(const sim_run *sim)
{
    double work = (double)(sim->record.steps - sim->first_step) * sim->work_per_step;
    return work > 0 ? work / fmax(sim->stepping_seconds, 1e-9) : 0;
}

fm_status sim_save_summary(sim_run *sim)
{
    json_object_update_new(sim->run->report, json_pack("{ss sI sf}", "variant", sim->record.variant,
                                                       "steps", (json_int_t)sim->record.steps,
                                                       "seconds", sim->stepping_seconds));
    return sim_save_report(sim);
}

fm_status sim_save_report(sim_run *sim)
{
    cli *run = sim->run;
    json_object_set_new(run->report, "version", json_integer(1));
    cli_report_memory(run);
    fm_path path = fm_run_file(&sim->folder, "summary.json");
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path.text));
    json_dumpf(run->report, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', file.stream);
    FM_TRY(fm_finish_writing(&file, path.text));
    return fm_run_folder_commit(&sim->folder);
}
