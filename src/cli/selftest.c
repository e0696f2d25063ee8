#include "cli/cli.h"
#include "mersenne/tf_search.h"
#include "ops/matmul/job.h"

static const char help[] =
    "usage: fragmill selftest [--compile-only]\n\n"
    "Runs every variant of every job against a known answer. A job is ok if one variant is right,\n"
    "since the others are then never used.\n\n"
    "  --compile-only   draw nothing: only ask the driver whether the shaders fit the chip\n\n"
    "Example:\n  fragmill selftest --profile gl2\n";

static const fm_job *const jobs[] = { &fm_matmul_job, &fm_tf_job };

static const char *verdict_word(fm_status verdict)
{
    if (verdict == FM_OK)
        return "ok";
    return verdict == FM_E_UNSUPPORTED || verdict == FM_E_SHADER ? "unsupported" : "failed";
}

static void record(cli *run, const char *section, const char *key, json_t *value)
{
    json_object_set_new(json_object_get(run->report, section), key, value);
}

/* There is a key for each command that computes, and `work` computes what `tf` does. */
static void record_verdict(cli *run, const fm_job *job, fm_status verdict)
{
    record(run, "jobs", job->name, json_string(verdict_word(verdict)));
    if (job == &fm_tf_job)
        record(run, "jobs", "work", json_string(verdict_word(verdict)));
}

static fm_status check_variants(cli *run, const fm_job *job, int *chosen)
{
    json_t *checks = json_object();
    record(run, "checks", job->name, checks);
    for (int variant = 0; variant < job->variant_count; variant++) {
        fm_status verdict = fm_check_variant(run->device, job, variant);
        json_object_set_new(checks, job->variant_name(variant), json_string(verdict_word(verdict)));
        cli_print(run, "  %-8s %s%s%s\n", job->variant_name(variant), verdict_word(verdict),
                  verdict ? ": " : "", verdict ? fm_last_error(run->device) : "");
        if (verdict != FM_OK && !fm_rules_out_variant(verdict))
            return verdict;
    }
    return fm_choose_variant(run->device, job, 0, 0, chosen);
}

static fm_status test_job(cli *run, const fm_job *job)
{
    int chosen = 0;
    fm_status status = fm_device_enter(run->device);
    if (status == FM_OK)
        status = fm_device_leave(run->device, check_variants(run, job, &chosen));
    record_verdict(run, job, status);
    record(run, "variants", job->name,
           status ? json_null() : json_string(job->variant_name(chosen)));
    cli_print(run, "%s: %s%s%s\n", job->name, verdict_word(status), status ? "" : ", with variant ",
              status ? "" : job->variant_name(chosen));
    return cli_from_device(run,
                           status == FM_E_UNSUPPORTED || status == FM_E_SHADER ? FM_OK : status);
}

static fm_status run_selftest(cli *run)
{
    bool compile_only = false;
    FM_TRY(cli_parse(run, (cli_option[]){ { "compile-only", .flag = &compile_only }, { 0 } }));
    if (run->argument_count > 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "selftest takes only options, not '%s'",
                       run->arguments[0]);

    fm_status status = cli_open(run, compile_only);
    json_object_update_new(run->report, json_pack("{sb s{} s{} s{}}", "compile_only", compile_only,
                                                  "jobs", "variants", "checks"));
    if (status != FM_OK) {
        for (size_t i = 0; i < FM_COUNT(jobs); i++)
            record_verdict(run, jobs[i], FM_E_NO_DEVICE);
        return status;
    }
    cli_print(run, "%s, profile %s%s\n", run->device->name, fm_profile_name(run->device->profile),
              compile_only ? "; compiled only, nothing was run" : "");
    for (size_t i = 0; i < FM_COUNT(jobs); i++) {
        fm_status verdict = test_job(run, jobs[i]);
        status = status == FM_OK ? verdict : status;
    }
    return status;
}

const cli_command cli_selftest = { "selftest", "check every job against known answers", help,
                                   run_selftest };
