/* Choosing, opening and closing devices. */
#include "core/open.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/pass.h"
#include "core/probe.h"
#include "core/tuner.h"

/* A failed fm_open leaves no device to hold its message. */
static _Thread_local fm_error open_error;

static const char *setting(const char *given, const char *variable)
{
    const char *value = given && *given ? given : getenv(variable);
    return value && *value ? value : NULL;
}

static fm_status wanted_profile(fm_error *error, const fm_device_desc *desc, fm_profile *profile)
{
    const char *name = setting(NULL, "FRAGMILL_PROFILE");
    *profile = desc->profile;
    if ((unsigned)*profile > FM_PROFILE_SM2)
        return FM_FAIL(error, FM_E_ARGUMENT, "there is no profile number %d", (int)*profile);
    return *profile == FM_PROFILE_BEST && name ? fm_profile_parse(error, name, profile) : FM_OK;
}

static fm_status start(fm_device *device, const fm_device_desc *desc)
{
    fm_profile wanted;
    FM_TRY(wanted_profile(&device->error, desc, &wanted));
    FM_TRY(fm_read_advertised(device));
    FM_TRY(fm_passes_start(device));
    FM_TRY(fm_measure(device));

    fm_profile best = fm_best_profile(&device->caps);
    device->profile = wanted == FM_PROFILE_BEST ? best : wanted;
    if (device->profile < best)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED, "it reaches profile %s, not %s",
                       fm_profile_name(best), fm_profile_name(wanted));
    fm_apply_profile(&device->caps, device->profile);
    return fm_apply_limits(&device->error, &device->caps, getenv("FRAGMILL_LIMITS"));
}

/* Reads the name, which is all that choosing a device needs. */
static fm_status identify(fm_device **device, const fm_adapter *adapter, fm_attempt *attempt)
{
    snprintf(attempt->name, sizeof attempt->name, "%s%s%s", adapter->route,
             adapter->node ? " " : "", adapter->node ? adapter->node : "");
    *device = calloc(1, sizeof **device);
    if (!*device)
        return FM_FAIL(&attempt->error, FM_E_HOST_MEMORY, "out of memory");
    const char *problem = fm_context_open(&(*device)->context, adapter);
    if (problem) {
        free(*device);
        *device = NULL;
        return FM_FAIL(&attempt->error, FM_E_NO_DEVICE, "%s", problem);
    }
    if (fm_device_enter(*device) != FM_OK) {
        fm_close(device);
        return FM_FAIL(&attempt->error, FM_E_NO_DEVICE, "its context cannot be made current");
    }
    fm_read_names(*device, adapter->route);
    memcpy(attempt->name, (*device)->name, sizeof attempt->name);
    return fm_device_leave(*device, FM_OK);
}

static fm_status prepare(fm_device **device, int number, const fm_open_options *options,
                         fm_attempt *attempt)
{
    (*device)->number = number;
    (*device)->compile_only = options->compile_only;
    (*device)->retune = options->desc.retune;
    fm_status status = fm_device_enter(*device);
    if (status == FM_OK)
        status = fm_device_leave(*device, start(*device, &options->desc));
    if (status != FM_OK) {
        attempt->error = (*device)->error;
        fm_close(device);
    }
    return status;
}

fm_status fm_open_adapter(fm_device **device, const fm_adapter *adapter, int number,
                          const fm_open_options *options, fm_attempt *attempt)
{
    FM_TRY(identify(device, adapter, attempt));
    return prepare(device, number, options, attempt);
}

static bool contains_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t same = 0;
        while (part[same] &&
               tolower((unsigned char)text[same]) == tolower((unsigned char)part[same]))
            same++;
        if (!part[same])
            return true;
    }
    return false;
}

/* The number that `wanted` spells, or -1. */
static long wanted_number(const char *wanted)
{
    return wanted && !wanted[strspn(wanted, "0123456789")] ? strtol(wanted, NULL, 10) : -1;
}

static bool names_a_kind(const char *wanted)
{
    return strcmp(wanted, "hardware") == 0 || strcmp(wanted, "software") == 0;
}

static bool is_wanted(const fm_device *device, int number, const char *wanted)
{
    if (!wanted)
        return true;
    if (wanted_number(wanted) >= 0)
        return wanted_number(wanted) == number;
    if (names_a_kind(wanted))
        return device->software == (wanted[0] == 's');
    return contains_any_case(device->name, wanted);
}

/* A device that is too old gives way to the next. One that computes wrongly does not: its owner
 * should hear of that, and not just find the program slow. */
static bool gives_way(fm_status status)
{
    return status == FM_E_NO_DEVICE || status == FM_E_UNSUPPORTED;
}

static fm_status explain_none(fm_error *error, const char *wanted, bool matched)
{
    if (!error->text[0])
        return FM_FAIL(error, FM_E_NO_DEVICE,
                       "found neither EGL nor OSMesa. Install Mesa, whose software renderer needs "
                       "no GPU (Debian: libegl1 libopengl0 libgl1-mesa-dri)");
    if (!wanted || matched)
        return FM_FAIL(error, FM_E_NO_DEVICE, "no usable device:%s", error->text);
    return FM_FAIL(error, names_a_kind(wanted) ? FM_E_NO_DEVICE : FM_E_ARGUMENT,
                   "no device matches '%s'. The devices are:%s", wanted, error->text);
}

fm_status fm_open_with(fm_device **device, const fm_open_options *options, fm_error *error)
{
    const char *wanted = setting(options->desc.device, "FRAGMILL_DEVICE");
    fm_profile profile;
    *device = NULL;
    if (fm_forked_after_gl())
        return FM_FAIL(error, FM_E_FORKED, "%s", fm_status_text(FM_E_FORKED));
    FM_TRY(wanted_profile(error, &options->desc, &profile));

    fm_adapter adapters[FM_MAX_ADAPTERS];
    int count = fm_list_adapters(adapters);
    bool matched = false;
    fm_error problems = { "" };
    error->text[0] = '\0';
    for (int number = 0; number < count; number++) {
        fm_attempt attempt;
        fm_status status = identify(device, &adapters[number], &attempt);
        if (status == FM_OK && !is_wanted(*device, number, wanted)) {
            fm_close(device);
            fm_error_append(error, "\n  %d  %s", number, attempt.name);
            continue;
        }
        matched |= status == FM_OK || wanted_number(wanted) == number;
        if (status == FM_OK)
            status = prepare(device, number, options, &attempt);
        if (status == FM_OK) {
            *error = problems;
            return FM_OK;
        }
        if (!gives_way(status))
            return FM_FAIL(error, status, "%s", attempt.error.text);
        fm_error_append(error, "\n  %d  %s: %s", number, attempt.name, attempt.error.text);
        /* A system with one GPU lists drivers that it lacks, too; those are not worth a word. */
        if (!wanted && (status != FM_E_NO_DEVICE || adapters[number].node))
            fm_error_append(&problems, "\n  %d  %s: %s", number, attempt.name, attempt.error.text);
    }
    return explain_none(error, wanted, matched);
}

fm_status fm_open(fm_device **device, const fm_device_desc *desc)
{
    fm_open_options options = { 0 };
    if (!device)
        return FM_FAIL(&open_error, FM_E_ARGUMENT, "fm_open needs somewhere to put the device");
    *device = NULL;
    FM_TRY(fm_read_desc(&open_error, &options.desc, sizeof options.desc, desc));
    FM_TRY(fm_open_with(device, &options, &open_error));
    open_error.text[0] = '\0';
    return FM_OK;
}

/* Destroying the context frees every GL object, so only host memory is left to free. */
void fm_close(fm_device **device)
{
    if (!device || !*device || (atomic_load(&(*device)->busy) && !fm_forked_after_gl()))
        return;
    fm_arrays_orphan(*device);
    fm_programs_free(*device);
    fm_rankings_free(*device);
    if (!fm_forked_after_gl())
        fm_context_close(&(*device)->context);
    free(*device);
    *device = NULL;
}

int fm_device_count(void)
{
    fm_adapter adapters[FM_MAX_ADAPTERS];
    return fm_forked_after_gl() ? 0 : fm_list_adapters(adapters);
}

const char *fm_last_error(const fm_device *device)
{
    return device ? device->error.text : open_error.text;
}
