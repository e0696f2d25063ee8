#include "app/cli.h"
#include "jobs/fft/unstable.h"
#include "live/unstable.h"

static const char help[] =
    "usage: fragmill selftest [--compile-only] [--report]\n\n"
    "Runs every variant of every job against a known answer. A job is ok if one variant is right,\n"
    "since the others are then never used, and has failed if any shader has a mistake.\n\n"
    "  --compile-only   draw nothing: only ask the driver whether the shaders fit the chip\n"
    "  --report         print JSON for fragmill's hardware page: the verdicts with their reasons,\n"
    "                   the driver and its limits. It names no user, file or machine\n\n"
    "Example:\n  fragmill selftest --profile gl2\n";

/* Keeps the first failure, with its message. */
typedef struct outcome {
    fm_status status;
    fm_message cause;
} outcome;

static void note_outcome(outcome *first, fm_status status)
{
    if (first->status == FM_OK && status != FM_OK)
        *first = (outcome){ status, *fm_error() };
}

static fm_status test_all(cli *run, fm_status opened)
{
    const fm_bench setting = cli_bench_setting(run, 0);
    outcome first = { opened, *fm_error() };
    json_t *verdicts = json_object_get(run->report, "jobs");
    for (const cli_command *command = NULL; (command = cli_next_command(run, command)) != NULL;) {
        if (!command->job)
            continue;
        /* There is a key for each command that computes, and some share a job. */
        json_t *known = json_object_get(verdicts, fm_job_name(command->job));
        if (known)
            json_object_set(verdicts, command->name, known);
        else
            note_outcome(&first, fm_self_test_job(&setting, run->report, "jobs", command->job));
    }
    for (const cli_command *command = NULL; (command = cli_next_command(run, command)) != NULL;)
        for (const fm_job *const *part = command->parts; *part; part++)
            note_outcome(&first, fm_self_test_job(&setting, run->report, "parts", *part));
    *fm_error() = first.cause;
    return first.status;
}

static fm_status run_selftest(cli *run)
{
    bool compile_only = false, report = false;
    FM_TRY(cli_parse(run, (cli_option[]){ { "compile-only", .flag = &compile_only },
                                          { "report", .flag = &report },
                                          { 0 } }));
    run->json |= report;
    if (run->argument_count > 0)
        return FM_FAIL(FM_E_ARGUMENT, "selftest takes only options, not '%s'", run->arguments[0]);

    fm_status status = cli_open(run, compile_only);
    if (report)
        fm_report_machine(run->report, run->device, FM_SYSTEM, FM_ARCHITECTURE);
    fm_self_test_start(run->report, compile_only);
    if (status == FM_OK)
        cli_print(run, "%s, profile %s%s\n", run->info.name, fm_profile_name(run->info.profile),
                  compile_only ? "; compiled only, nothing was run" : "");
    return test_all(run, status);
}

const cli_command cli_selftest[] = { { "selftest", "check every job against known answers", help,
                                       run_selftest, .parts = { &fm_fft_job, &fm_live_job } },
                                     { 0 } };
