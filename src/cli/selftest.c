#include "cli/cli.h"
#include "compat/process.h"
#include "core/kernel/run.h"
#include "live/job.h"
#include "mersenne/big/job.h"
#include "mersenne/tf/search.h"
#include "ops/fft/plan.h"
#include "ops/matmul/extended.h"
#include "ops/matmul/job.h"
#include "ops/primitives/primitives.h"
#include "sim/lbm/job.h"
#include "sim/nbody/job.h"
#include "sim/pic/pic.h"

static const char help[] =
    "usage: fragmill selftest [--compile-only] [--report]\n\n"
    "Runs every variant of every job against a known answer. A job is ok if one variant is right,\n"
    "since the others are then never used.\n\n"
    "  --compile-only   draw nothing: only ask the driver whether the shaders fit the chip\n"
    "  --report         print JSON for fragmill's hardware page: the verdicts with their reasons,\n"
    "                   the driver and its limits. It names no user, file or machine\n\n"
    "Example:\n  fragmill selftest --profile gl2\n";

static const fm_job *const jobs[] = { &fm_matmul_job, &fm_kernel_job,   &fm_reduce_job,
                                      &fm_scan_job,   &fm_sort_job,     &fm_blur_job,
                                      &fm_lbm_job,    &fm_nbody_job,    &fm_pic_job,
                                      &fm_tf_job,     &fm_squaring_job, NULL };

/* Of commands, or of the library alone. */
static const fm_job *const parts[] = { &fm_extended_job,       &fm_extended_matmul_job,
                                       &fm_nbody_extended_job, &fm_fft_job,
                                       &fm_live_job,           NULL };

static const struct {
    const char *name;
    const fm_job *const *jobs;
} sections[] = { { "jobs", jobs }, { "parts", parts } };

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

/* There is a key for each command that computes, and some share a job. */
static void record_verdict(cli *run, const char *section, const fm_job *job, fm_status verdict)
{
    record(run, section, job->name, json_string(verdict_word(verdict)));
    if (job == &fm_tf_job)
        record(run, "jobs", "work", json_string(verdict_word(verdict)));
    for (int kind = FM_LL; job == &fm_squaring_job && kind <= FM_PM1; kind++)
        record(run, "jobs", fm_test_names[kind], json_string(verdict_word(verdict)));
}

static fm_status check_variants(cli *run, const fm_job *job, int *chosen)
{
    json_t *checks = json_object();
    record(run, "checks", job->name, checks);
    for (int variant = 0; variant < job->variant_count; variant++) {
        fm_status verdict = fm_check_variant(run->device, job, variant);
        json_object_set_new(checks, job->variant_name(variant), json_string(verdict_word(verdict)));
        if (job->variant_count > 1 || verdict != FM_OK)
            cli_print(run, "  %-8s %s%s%s\n", job->variant_name(variant), verdict_word(verdict),
                      verdict ? ": " : "", verdict ? fm_last_error(run->device) : "");
        char key[64];
        snprintf(key, sizeof key, "%s/%s", job->name, job->variant_name(variant));
        if (verdict != FM_OK)
            record(run, "reasons", key, fm_json_text(fm_last_error(run->device)));
        if (verdict != FM_OK && !fm_rules_out_variant(verdict))
            return verdict;
    }
    return fm_choose_variant(run->device, job, 0, 0, chosen);
}

static fm_status test_job(cli *run, const char *section, const fm_job *job)
{
    int chosen = 0;
    fm_status status = fm_device_enter(run->device);
    if (status == FM_OK)
        status = fm_device_leave(run->device, check_variants(run, job, &chosen));
    record_verdict(run, section, job, status);
    record(run, "variants", job->name,
           status ? json_null() : json_string(job->variant_name(chosen)));
    bool chose = status == FM_OK && job->variant_count > 1;
    cli_print(run, "%s: %s%s%s\n", job->name, verdict_word(status), chose ? ", with variant " : "",
              chose ? job->variant_name(chosen) : "");
    return cli_from_device(run, fm_is_beyond_device(status) ? FM_OK : status);
}

static void describe_machine(cli *run)
{
    json_object_update_new(run->report,
                           json_pack("{si ss ss ss}", "report_format", 1, "fragmill", FM_VERSION,
                                     "system", FM_SYSTEM, "architecture", FM_ARCHITECTURE));
    if (!run->device)
        return;
    json_object_set_new(run->report, "capabilities", json_object());
#define RECORD_CAP(name, least, meaning) \
    record(run, "capabilities", #name, json_integer(run->device->caps.name));
    FM_CAPS(RECORD_CAP)
}

static fm_status run_selftest(cli *run)
{
    bool compile_only = false, report = false;
    FM_TRY(cli_parse(run, (cli_option[]){ { "compile-only", .flag = &compile_only },
                                          { "report", .flag = &report },
                                          { 0 } }));
    run->json |= report;
    if (run->argument_count > 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "selftest takes only options, not '%s'",
                       run->arguments[0]);

    fm_status status = cli_open(run, compile_only);
    if (report)
        describe_machine(run);
    json_object_update_new(run->report,
                           json_pack("{sb s{} s{} s{} s{} s{}}", "compile_only", compile_only,
                                     "jobs", "parts", "variants", "checks", "reasons"));
    bool is_open = status == FM_OK;
    if (is_open)
        cli_print(run, "%s, profile %s%s\n", run->device->name,
                  fm_profile_name(run->device->profile),
                  compile_only ? "; compiled only, nothing was run" : "");
    for (size_t i = 0; i < FM_COUNT(sections); i++) {
        for (const fm_job *const *job = sections[i].jobs; *job; job++) {
            if (!is_open)
                record_verdict(run, sections[i].name, *job, FM_E_NO_DEVICE);
            fm_status verdict = is_open ? test_job(run, sections[i].name, *job) : status;
            status = status == FM_OK ? verdict : status;
        }
    }
    return status;
}

const cli_command cli_selftest = { "selftest", "check every job against known answers", help,
                                   run_selftest };
