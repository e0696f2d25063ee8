#include <stdio.h>

#include "jobs/unstable.h"

void fm_report_device(json_t *report, const fm_device *device)
{
    fm_device_info info = { sizeof info };
    fm_get_info(device, &info);
    json_object_update_new(report, json_pack("{so so sb ss ss}", "device", fm_json_text(info.name),
                                             "driver", fm_json_text(info.driver), "software",
                                             info.software, "api", fm_api_name(info.api), "profile",
                                             fm_profile_name(info.profile)));
}

static void record(json_t *report, const char *section, const char *key, json_t *value)
{
    json_object_set_new(json_object_get(report, section), key, value);
}

void fm_report_machine(json_t *report, const fm_device *device, const char *system,
                       const char *architecture)
{
    json_object_update_new(report,
                           json_pack("{si ss ss ss}", "report_format", 1, "fragmill", FM_VERSION,
                                     "system", system, "architecture", architecture));
    if (!device)
        return;
    json_object_set_new(report, "capabilities", json_object());
    fm_capability cap;
    for (size_t i = 0; fm_get_capability(device, i, &cap); i++)
        record(report, "capabilities", cap.name, json_integer(cap.value));
}

fm_status fm_report_ceilings(fm_bench *setting, json_t *report)
{
    FM_TRY(fm_measure_ceilings(setting));
    double gflops = setting->flops_per_second * 1e-9, gigabytes = setting->bytes_per_second * 1e-9;
    fm_bench_print(setting, "ceilings: multiply-add %.1f GFLOP/s, copy %.1f GB/s\n", gflops,
                   gigabytes);
    json_object_set_new(
        report, "ceilings",
        json_pack("{sf sf}", "multiply_add_gflops", gflops, "copy_gb_per_s", gigabytes));
    return FM_OK;
}

void fm_self_test_start(json_t *report, bool compile_only)
{
    json_object_update_new(report,
                           json_pack("{sb s{} s{} s{} s{} s{}}", "compile_only", compile_only,
                                     "jobs", "parts", "variants", "checks", "reasons"));
}

static const char *verdict_word(fm_status verdict)
{
    if (verdict == FM_OK)
        return "ok";
    return fm_is_beyond_device(verdict) ? "unsupported" : "failed";
}

/* A job can do without a variant that this device gets wrong, but a mistake in a shader is ours. */
static fm_status check_variants(const fm_bench *setting, json_t *report, const fm_job *job,
                                int *chosen)
{
    json_t *checks = json_object();
    fm_message mistake = { "" };
    record(report, "checks", fm_job_name(job), checks);
    for (int variant = 0; fm_variant_name(job, variant); variant++) {
        const char *name = fm_variant_name(job, variant);
        fm_status verdict = fm_test_variant(setting->device, job, variant);
        json_object_set_new(checks, name, json_string(verdict_word(verdict)));
        if (fm_variant_name(job, 1) || verdict != FM_OK)
            fm_bench_print(setting, "  %-8s %s%s%s\n", name, verdict_word(verdict),
                           verdict ? ": " : "", verdict ? fm_error()->text : "");
        char key[64];
        snprintf(key, sizeof key, "%s/%s", fm_job_name(job), name);
        if (verdict != FM_OK)
            record(report, "reasons", key, fm_json_text(fm_error()->text));
        if (verdict == FM_E_SHADER)
            mistake = *fm_error();
        if (verdict != FM_OK && !fm_rules_out_variant(verdict))
            return verdict;
    }
    return mistake.text[0] ? FM_FAIL(FM_E_SHADER, "%s", mistake.text)
                           : fm_pick_variant(setting->device, job, chosen);
}

fm_status fm_self_test_job(const fm_bench *setting, json_t *report, const char *section,
                           const fm_job *job)
{
    int chosen = 0;
    const char *name = fm_job_name(job);
    fm_status status =
        setting->device ? check_variants(setting, report, job, &chosen) : FM_E_NO_DEVICE;
    record(report, section, name, json_string(verdict_word(status)));
    if (!setting->device)
        return status;
    record(report, "variants", name,
           status ? json_null() : json_string(fm_variant_name(job, chosen)));
    bool chose = status == FM_OK && fm_variant_name(job, 1);
    fm_bench_print(setting, "%s: %s%s%s\n", name, verdict_word(status),
                   chose ? ", with variant " : "", chose ? fm_variant_name(job, chosen) : "");
    if (status != FM_OK && !fm_is_beyond_device(status))
        return status;
    return setting->should_stop() ? FM_FAIL(FM_E_CANCELLED, "stopped") : FM_OK;
}
