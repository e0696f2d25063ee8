/* The device as commands open and use it. */
#include <float.h>
#include <math.h>

#include "cli/cli.h"
#include "compat/process.h"

fm_status cli_open_options(cli *run, fm_open_options *options)
{
    *options = (fm_open_options){ .desc = { .device = run->device_name, .retune = run->retune } };
    return run->profile_name
               ? fm_profile_parse(&run->error, run->profile_name, &options->desc.profile)
               : FM_OK;
}

fm_status cli_open(cli *run, bool compile_only)
{
    fm_open_options options;
    FM_TRY(cli_open_options(run, &options));
    options.compile_only = compile_only;
    FM_TRY(fm_open_with(&run->device, &options, &run->error));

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
    return cli_check_stop(run);
}

fm_status cli_from_device(cli *run, fm_status status)
{
    if (status != FM_OK && status != FM_E_CANCELLED)
        return FM_FAIL(&run->error, status, "%s", fm_last_error(run->device));
    return cli_check_stop(run);
}

fm_status cli_check_stop(cli *run)
{
    return fm_process_should_stop() ? FM_FAIL(&run->error, FM_E_CANCELLED, "stopped") : FM_OK;
}
