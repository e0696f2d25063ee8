/* The build behind "fragmill/checkup": the self-test and the benchmarks, which would make the
 * library's own download a tenth larger. */
#include "array/unstable.h"
#include "jobs/fft/unstable.h"
#include "jobs/lbm/unstable.h"
#include "jobs/matmul/unstable.h"
#include "jobs/nbody/unstable.h"
#include "jobs/pic/unstable.h"
#include "jobs/unstable.h"
#include "web/calls/calls.h"

/* All but the jobs that need GMP. */
static const struct {
    const fm_job *job;
    fm_benchmark *bench;
} jobs[] = { { &fm_kernel_job, fm_bench_kernels }, { &fm_matmul_job, fm_bench_matmul },
             { &fm_reduce_job, fm_bench_reduce },  { &fm_scan_job, fm_bench_scan },
             { &fm_sort_job, fm_bench_sort },      { &fm_blur_job, fm_bench_blur },
             { &fm_lbm_job, fm_bench_lbm },        { &fm_nbody_job, fm_bench_nbody },
             { &fm_pic_job, fm_bench_pic } };
static const fm_job *const parts[] = {
    &fm_extended_job, &fm_maths_job,          &fm_extended_matmul_job, &fm_matmul_helpers_job,
    &fm_scatter_job,  &fm_tensor_job,         &fm_lbm_3d_job,          &fm_vortices_job,
    &fm_teaching_job, &fm_nbody_extended_job, &fm_nbody_survey_job,    &fm_fft_job,
    &fm_live_job,     &fm_ceilings_job
};

static void print(void *user, const char *text)
{
    (void)user;
    fm_host_tell(json_pack("{ss}", "print", text));
}

static bool never(void)
{
    return false;
}

/* A job that fails is news for the report, but a lost device ends it. */
static fm_status self_test(web_call *call)
{
    const fm_bench setting = { web_device, 0, print, never };
    fm_report_device(call->out, web_device);
    fm_report_machine(call->out, web_device, "browser", "wasm32");
    fm_self_test_start(call->out, false);
    for (size_t i = 0; i < FM_COUNT(jobs) + FM_COUNT(parts); i++) {
        fm_status status =
            i < FM_COUNT(jobs)
                ? fm_self_test_job(&setting, call->out, "jobs", jobs[i].job)
                : fm_self_test_job(&setting, call->out, "parts", parts[i - FM_COUNT(jobs)]);
        FM_TRY(fm_rules_out_variant(status) ? FM_OK : status);
    }
    return FM_OK;
}

static fm_status benchmark(web_call *call)
{
    static const char *const keys[] = { "jobs", "size", NULL };
    const char *names[FM_COUNT(jobs) + 1] = { NULL };
    for (size_t i = 0; i < FM_COUNT(jobs); i++)
        names[i] = fm_job_name(jobs[i].job);
    fm_json_place options;
    double size = 0;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(fm_json_number(&options, "size", 32, 16384, &size));
    const json_t *wanted = json_object_get(options.object, "jobs");
    bool is_wanted[FM_COUNT(jobs)] = { false };
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        int index = 0;
        FM_TRY(
            fm_json_choice(&(fm_json_place){ json_pack("{so}", "jobs", json_array_get(wanted, i)) },
                           "jobs", names, &index));
        is_wanted[index] = true;
    }

    fm_bench setting = { web_device, (int)size, print, never };
    FM_TRY(fm_report_ceilings(&setting, call->out));
    for (size_t i = 0; i < FM_COUNT(jobs); i++) {
        if (wanted && !is_wanted[i])
            continue;
        json_t *results = json_object();
        json_object_set_new(call->out, names[i], results);
        FM_TRY(jobs[i].bench(&setting, results));
    }
    return FM_OK;
}

static const web_command commands[] = { { "selfTest", self_test },
                                        { "benchmark", benchmark },
                                        { 0 } };
const web_command *const web_commands[] = { web_device_commands, commands, NULL };
