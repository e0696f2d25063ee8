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

static const char *verdict_word(fm_status verdict)
{
    if (verdict == FM_OK)
        return "ok";
    return fm_is_beyond_device(verdict) ? "unsupported" : "failed";
}

static void record(cli *run, const char *section, const char *key, json_t *value)
{
    json_object_set_new(json_object_get(run->report, section), key, value);
}

/* A job can do without a variant that this device gets wrong, but a mistake in a shader is ours. */
static fm_status check_variants(cli *run, const fm_job *job, int *chosen)
{
    json_t *checks = json_object();
    fm_message mistake = { "" };
    record(run, "checks", fm_job_name(job), checks);
    for (int variant = 0; fm_variant_name(job, variant); variant++) {
        const char *name = fm_variant_name(job, variant);
        fm_status verdict = fm_test_variant(run->device, job, variant);
        json_object_set_new(checks, name, json_string(verdict_word(verdict)));
        if (fm_variant_name(job, 1) || verdict != FM_OK)
            cli_print(run, "  %-8s %s%s%s\n", name, verdict_word(verdict), verdict ? ": " : "",
                      verdict ? fm_error()->text : "");
        char key[64];
        snprintf(key, sizeof key, "%s/%s", fm_job_name(job), name);
        if (verdict != FM_OK)
            record(run, "reasons", key, fm_json_text(fm_error()->text));
        if (verdict == FM_E_SHADER)
            mistake = *fm_error();
        if (verdict != FM_OK && !fm_rules_out_variant(verdict))
            return verdict;
    }
    return mistake.text[0] ? FM_FAIL(FM_E_SHADER, "%s", mistake.text)
                           : fm_pick_variant(run->device, job, chosen);
}

static fm_status test_job(cli *run, const char *section, const fm_job *job)
{
    int chosen = 0;
    const char *name = fm_job_name(job);
    fm_status status = run->device ? check_variants(run, job, &chosen) : FM_E_NO_DEVICE;
    record(run, section, name, json_string(verdict_word(status)));
    if (!run->device)
        return status;
    record(run, "variants", name, status ? json_null() : json_string(fm_variant_name(job, chosen)));
    bool chose = status == FM_OK && fm_variant_name(job, 1);
    cli_print(run, "%s: %s%s%s\n", name, verdict_word(status), chose ? ", with variant " : "",
              chose ? fm_variant_name(job, chosen) : "");
    return status == FM_OK || fm_is_beyond_device(status) ? fm_check_stop() : status;
}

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
            note_outcome(&first, test_job(run, "jobs", command->job));
    }
    for (const cli_command *command = NULL; (command = cli_next_command(run, command)) != NULL;)
        for (const fm_job *const *part = command->parts; *part; part++)
            note_outcome(&first, test_job(run, "parts", *part));
    *fm_error() = first.cause;
    return first.status;
}

static void describe_machine(cli *run)
{
    json_object_update_new(run->report,
                           json_pack("{si ss ss ss}", "report_format", 1, "fragmill", FM_VERSION,
                                     "system", FM_SYSTEM, "architecture", FM_ARCHITECTURE));
    if (!run->device)
        return;
    json_object_set_new(run->report, "capabilities", json_object());
    fm_capability cap;
    for (size_t i = 0; fm_get_capability(run->device, i, &cap); i++)
        record(run, "capabilities", cap.name, json_integer(cap.value));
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
        describe_machine(run);
    json_object_update_new(run->report,
                           json_pack("{sb s{} s{} s{} s{} s{}}", "compile_only", compile_only,
                                     "jobs", "parts", "variants", "checks", "reasons"));
    if (status == FM_OK)
        cli_print(run, "%s, profile %s%s\n", run->info.name, fm_profile_name(run->info.profile),
                  compile_only ? "; compiled only, nothing was run" : "");
    return test_all(run, status);
}

const cli_command cli_selftest[] = { { "selftest", "check every job against known answers", help,
                                       run_selftest, .parts = { &fm_fft_job, &fm_live_job } },
                                     { 0 } };
