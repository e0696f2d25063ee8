/* The worker's device, and the news that it sends. */
#include <math.h>

#include "compat/os.h"
#include "compat/web/host.h"
#include "jobs/unstable.h"
#include "web/calls/calls.h"

FM_FROM_HOST(void, fm_host_tell, (json_t * news))

fm_device *web_device;
static double deadline;

void web_limit_time(double seconds)
{
    deadline = fm_os_seconds() + seconds;
}

static int on_progress(void *user, const char *task, double done, double total)
{
    (void)user;
    if (isinf(deadline))
        fm_host_tell(json_pack("{ss sf sf}", "task", task, "done", done, "total", total));
    return fm_os_seconds() > deadline;
}

static void on_log(void *user, fm_log_level level, const char *message)
{
    (void)user;
    fm_host_tell(json_pack("{ss}", level == FM_LOG_WARNING ? "warning" : "note", message));
}

static fm_status open_device(web_call *call)
{
    static const char *const keys[] = { "api", "profile", "onLog", "onProgress", NULL };
    static const char *const apis[] = { "es3", "es2", NULL };
    static const char *const profiles[] = { "gl3", "gl2", "sm2", "rgba8", NULL };
    fm_json_place options;
    int api = -1, profile = -1;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(fm_json_choice(&options, "api", apis, &api));
    FM_TRY(fm_json_choice(&options, "profile", profiles, &profile));
    fm_set_log(on_log, NULL);
    FM_TRY(
        fm_open(&web_device, FM_DEVICE(.profile = (fm_profile)(FM_PROFILE_GL3 + profile),
                                       .api = api < 0 ? FM_API_ANY : (fm_api)(FM_API_ES3 + api))));
    fm_set_progress(web_device, on_progress, NULL);

    json_t *limits = json_array();
    fm_capability cap;
    for (size_t i = 0; fm_get_capability(web_device, i, &cap); i++)
        json_array_append_new(limits, json_pack("{ss si ss}", "name", cap.name, "value", cap.value,
                                                "meaning", cap.meaning));
    json_object_set_new(call->out, "limits", limits);
    fm_report_device(call->out, web_device);
    return FM_OK;
}

static fm_status count_work(web_call *call)
{
    fm_device_info info = { sizeof info };
    FM_TRY(fm_get_info(web_device, &info));
    call->out = json_pack("{sf sf sf}", "passes", (double)info.passes, "shaders",
                          (double)info.shaders, "peakBytes", (double)info.peak_bytes);
    return FM_OK;
}

const web_command web_device_commands[] = { { "open", open_device },
                                            { "usage", count_work },
                                            { 0 } };
