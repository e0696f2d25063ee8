/* The device as commands open and use it. */
#include <float.h>
#include <math.h>

#include "cli/cli.h"
#include "compat/window.h"

fm_status cli_open_options(cli *run, fm_open_options *options)
{
    *options = (fm_open_options){ .desc = { .device = run->device_name, .retune = run->retune } };
    return run->profile_name
               ? fm_profile_parse(&run->error, run->profile_name, &options->desc.profile)
               : FM_OK;
}

static fm_status open_in_window(cli *run, fm_open_options options)
{
    fm_adapter window;
    const char *problem = fm_window_find(&window);
    if (problem)
        return FM_FAIL(&run->error, FM_E_NO_DEVICE, "--live: %s", problem);
    options.window = &window;
    fm_status status = fm_open_with(&run->device, &options, &run->error);
    if (status != FM_OK)
        fm_error_append(&run->error, "\nWith --live, the device is the one that draws the window");
    return status;
}

fm_status cli_open(cli *run, bool compile_only)
{
    fm_open_options options;
    FM_TRY(cli_open_options(run, &options));
    options.compile_only = compile_only;
    if (run->paused && !run->live)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "--paused needs --live");
    FM_TRY(run->live ? open_in_window(run, options)
                     : fm_open_with(&run->device, &options, &run->error));

    fm_device *device = run->device;
    fm_set_progress(device, cli_show_progress, run);
    json_object_set_new(run->report, "device", fm_json_text(device->name));
    json_object_set_new(run->report, "driver", fm_json_text(device->driver));
    json_object_set_new(run->report, "software", json_boolean(device->software));
    json_object_set_new(run->report, "profile", json_string(fm_profile_name(device->profile)));

    if (run->error.text[0])
        cli_note(run, "passing over:%s", run->error.text);
    if (device->software && !run->quiet)
        cli_note(run, "the shaders run on the CPU, in the software renderer %s", device->name);
    if (device->caps.mantissa_bits < FLT_MANT_DIG)
        cli_note(
            run, "%s computes with %d significant bits, not float32's 24: expect %d digits at best",
            device->name, device->caps.mantissa_bits, (int)(device->caps.mantissa_bits * log10(2)));
    return fm_check_stop(&run->error);
}

fm_status cli_from_device(cli *run, fm_status status)
{
    if (status != FM_OK && status != FM_E_CANCELLED)
        return FM_FAIL(&run->error, status, "%s", fm_last_error(run->device));
    return fm_check_stop(&run->error);
}
