#include <stdlib.h>

#include "cli/cli.h"
#include "core/probe.h"

static const char help[] =
    "usage: fragmill info\n\n"
    "Lists every device with what it was measured to do, or with why it cannot be used.\n"
    "A star marks the one that other commands would choose, given the same options.\n\n"
    "Example:\n  fragmill info --profile gl2\n";

static void describe(cli *run, const fm_device *device, json_t *entry)
{
    const struct {
        const char *name, *meaning;
        int value;
    } caps[] = {
#define ROW(name, least, meaning) { #name, meaning, device->caps.name },
        FM_CAPS(ROW)
    };
    const char *profile = fm_profile_name(device->profile);
    json_object_set_new(entry, "driver", fm_json_text(device->driver));
    json_object_set_new(entry, "software", json_boolean(device->software));
    json_object_set_new(entry, "profile", json_string(profile));
    cli_print(run, "     %s\n     profile %s, %s\n", device->driver, profile,
              device->software ? "software: the shaders run on the CPU" : "hardware");
    for (size_t i = 0; i < FM_COUNT(caps); i++) {
        bool unlimited =
            i == offsetof(fm_caps, loop_limit) / sizeof(int) && caps[i].value == FM_LONGEST_LOOP;
        json_object_set_new(entry, caps[i].name, json_integer(caps[i].value));
        cli_print(run, "       %-15s %6d  %s%s\n", caps[i].name, caps[i].value, caps[i].meaning,
                  unlimited ? " (no limit found)" : "");
    }
}

static json_t *examine(cli *run, const fm_adapter *adapter, int number, bool chosen,
                       const fm_open_options *options)
{
    fm_device *device;
    fm_attempt attempt;
    fm_status status = fm_open_adapter(&device, adapter, number, options, &attempt);
    json_t *entry = json_pack("{si so sb sb}", "number", number, "name", fm_json_text(attempt.name),
                              "usable", status == FM_OK, "chosen", chosen);
    cli_print(run, "%s%c %d  %s\n", number ? "\n" : "", chosen ? '*' : ' ', number, attempt.name);
    if (status == FM_OK) {
        describe(run, device, entry);
    } else {
        json_object_set_new(entry, "problem", fm_json_text(attempt.error.text));
        cli_print(run, "     cannot be used: %s\n", attempt.error.text);
    }
    fm_close(&device);
    return entry;
}

static fm_status run_info(cli *run)
{
    fm_open_options options;
    FM_TRY(cli_parse(run, NULL));
    if (run->argument_count > 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "info takes only options, not '%s'",
                       run->arguments[0]);
    FM_TRY(cli_open_options(run, &options));

    fm_status status = fm_open_with(&run->device, &options, &run->error);
    if (status == FM_E_ARGUMENT)
        return status;
    int chosen = run->device ? run->device->number : -1;
    fm_close(&run->device);

    fm_adapter adapters[FM_MAX_ADAPTERS];
    int count = fm_list_adapters(adapters);
    json_t *devices = json_array();
    json_object_set_new(run->report, "devices", devices);
    for (int number = 0; number < count; number++)
        json_array_append_new(devices,
                              examine(run, &adapters[number], number, number == chosen, &options));
    return status;
}

const cli_command cli_info = { "info", "the devices, and what each really does", help, run_info };
