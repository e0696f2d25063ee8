#include <stdlib.h>

#include "app/cli.h"

static const char help[] =
    "usage: fragmill info\n\n"
    "Lists every device with what it was measured to do, or with why it cannot be used.\n"
    "A star marks the one that other commands would choose, given the same options.\n\n"
    "Example:\n  fragmill info --profile gl2\n";

static void describe(cli *run, const fm_device *opened, json_t *entry)
{
    fm_device_info info = { sizeof info }, *device = &info;
    fm_get_info(opened, &info);
    const char *profile = fm_profile_name(device->profile);
    json_object_set_new(entry, "driver", fm_json_text(device->driver));
    json_object_set_new(entry, "software", json_boolean(device->software));
    json_object_set_new(entry, "api", json_string(fm_api_name(device->api)));
    json_object_set_new(entry, "profile", json_string(profile));
    cli_print(run, "     %s\n     API %s, profile %s, %s\n", device->driver,
              fm_api_name(device->api), profile,
              device->software ? "software: the shaders run on the CPU" : "hardware");
    fm_capability cap;
    for (size_t i = 0; fm_get_capability(opened, i, &cap); i++) {
        json_object_set_new(entry, cap.name, json_integer(cap.value));
        cli_print(run, "       %-15s %6d  %s\n", cap.name, cap.value, cap.meaning);
    }
}

static json_t *examine(cli *run, int number, bool chosen, const fm_open_options *options)
{
    fm_device *device;
    fm_device_name name;
    fm_status status = fm_open_number(&device, options, number, &name);
    json_t *entry = json_pack("{si so sb sb}", "number", number, "name", fm_json_text(name.text),
                              "usable", status == FM_OK, "chosen", chosen);
    cli_print(run, "%s%c %d  %s\n", number ? "\n" : "", chosen ? '*' : ' ', number, name.text);
    if (status == FM_OK) {
        describe(run, device, entry);
    } else {
        json_object_set_new(entry, "problem", fm_json_text(fm_error()->text));
        cli_print(run, "     cannot be used: %s\n", fm_error()->text);
    }
    fm_close(&device);
    return entry;
}

static fm_status run_info(cli *run)
{
    fm_open_options options;
    FM_TRY(cli_parse(run, NULL));
    if (run->argument_count > 0)
        return FM_FAIL(FM_E_ARGUMENT, "info takes only options, not '%s'", run->arguments[0]);
    FM_TRY(cli_open_options(run, &options));

    fm_status status = fm_open_with(&run->device, &options);
    if (status == FM_E_ARGUMENT)
        return status;
    fm_message cause = *fm_error();
    fm_device_info chosen = { sizeof chosen, .number = -1 };
    fm_get_info(run->device, &chosen);
    fm_close(&run->device);

    int count = fm_device_count();
    json_t *devices = json_array();
    json_object_set_new(run->report, "devices", devices);
    for (int number = 0; number < count; number++)
        json_array_append_new(devices, examine(run, number, number == chosen.number, &options));
    *fm_error() = cause;
    return status;
}

const cli_command cli_info[] = {
    { "info", "the devices, and what each really does", help, run_info }, { 0 }
};
