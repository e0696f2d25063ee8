/* Choosing, opening and closing devices. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"
#include "device/pass.h"
#include "device/probe.h"
#include "device/tuner.h"

static const char *setting(const char *given, const char *variable)
{
    const char *value = given && *given ? given : getenv(variable);
    return value && *value ? value : NULL;
}

static fm_status wanted_profile(const fm_device_desc *desc, fm_profile *profile)
{
    const char *name = setting(NULL, "FRAGMILL_PROFILE");
    *profile = desc->profile;
    if ((unsigned)*profile > FM_PROFILE_RGBA8)
        return FM_FAIL(FM_E_ARGUMENT, "there is no profile number %d", (int)*profile);
    return *profile == FM_PROFILE_BEST && name ? fm_profile_parse(name, profile) : FM_OK;
}

static fm_status wanted_api(const fm_device_desc *desc, fm_api *api)
{
    const char *name = setting(NULL, "FRAGMILL_API");
    *api = desc->api;
    if ((unsigned)*api > FM_API_ES2)
        return FM_FAIL(FM_E_ARGUMENT, "there is no API number %d", (int)*api);
    return *api == FM_API_ANY && name ? fm_api_parse(name, api) : FM_OK;
}

/* The number that `wanted` spells, or -1. */
static long wanted_number(const char *wanted)
{
    return wanted && !wanted[strspn(wanted, "0123456789")] ? strtol(wanted, NULL, 10) : -1;
}

static fm_status wanted_duty(const fm_device_desc *desc, int *percent)
{
    *percent = 100;
    if (!fm_can_sleep())
        return FM_OK;
    if (desc->duty < 0 || desc->duty > 100)
        return FM_FAIL(FM_E_ARGUMENT, "the duty is a percentage from 1 to 100, not %d", desc->duty);
    const char *text = setting(NULL, "FRAGMILL_DUTY");
    if (desc->duty)
        *percent = desc->duty;
    return !desc->duty && text ? fm_duty_parse("FRAGMILL_DUTY", text, percent) : FM_OK;
}

static fm_status start(fm_device *device, const fm_device_desc *desc)
{
    fm_profile wanted;
    FM_TRY(wanted_profile(desc, &wanted));
    FM_TRY(fm_gl_read_advertised(&device->gl, &device->caps));
    fm_gl_start_drawing(&device->gl);
    FM_TRY(fm_batches_start(device));
    FM_TRY(fm_measure(device));

    fm_profile best = fm_best_profile(&device->caps);
    device->profile = wanted == FM_PROFILE_BEST ? best : wanted;
    if (device->profile < best)
        return FM_FAIL(FM_E_UNSUPPORTED, "it reaches profile %s, not %s", fm_profile_name(best),
                       fm_profile_name(wanted));
    if (best == FM_PROFILE_SM2)
        device->caps.loop_limit = 0;
    if (device->compile_only && !device->caps.loop_limit)
        device->caps.infinities = false; /* the chips of that age have none */
    device->unlimited = device->caps;
    fm_apply_profile(&device->caps, device->profile);
    if (device->unlimited.float_textures && !device->caps.float_textures)
        FM_TRY(fm_measure_packing(device));
    FM_TRY(fm_apply_limits(&device->caps, getenv("FRAGMILL_LIMITS")));
    if (device->profile != FM_PROFILE_RGBA8 && !device->caps.float_textures)
        return FM_FAIL(FM_E_ARGUMENT,
                       "FRAGMILL_LIMITS: to do without float textures, choose the profile rgba8");
    return FM_OK;
}

/* Reads the name, which is all that choosing a device needs. */
static fm_status identify(fm_device **device, const fm_adapter *adapter, fm_api api,
                          fm_device_name *name)
{
    snprintf(name->text, sizeof name->text, "%s%s%s", adapter->route, adapter->node ? " " : "",
             adapter->node ? adapter->node : "");
    *device = calloc(1, sizeof **device);
    if (!*device)
        return FM_OUT_OF_MEMORY();
    const char *problem = fm_context_open(&(*device)->gl.context, adapter, api);
    if (problem) {
        free(*device);
        *device = NULL;
        return FM_FAIL(FM_E_NO_DEVICE, "%s", problem);
    }
    if (fm_device_enter(*device) != FM_OK) {
        fm_close(device);
        return FM_FAIL(FM_E_NO_DEVICE, "its context cannot be made current");
    }
    fm_gl *gl = &(*device)->gl;
    gl->caps = &(*device)->caps;
    fm_gl_read_names(gl, adapter->route);
    (*device)->name = gl->name;
    (*device)->software = gl->software;
    memcpy(name->text, gl->name, sizeof name->text);
    return fm_device_leave(*device, FM_OK);
}

static fm_status prepare(fm_device **device, int number, const fm_open_options *options)
{
    (*device)->number = number;
    (*device)->compile_only = options->compile_only;
    (*device)->retune = options->desc.retune;
    /* The probes go without rest, since nothing could interrupt one yet. */
    (*device)->duty = (fm_duty){ .percent = 100, .should_hurry = options->should_hurry };
    fm_status status = fm_device_enter(*device);
    if (status == FM_OK)
        status = fm_device_leave(*device, start(*device, &options->desc));
    if (status == FM_OK)
        status = wanted_duty(&options->desc, &(*device)->duty.percent);
    if (status != FM_OK)
        fm_close(device);
    return status;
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

/* Tries each kind of context that is allowed. A failure is told as that of the first which opened.
 * FM_OK with no device means that it is not the one wanted. */
static fm_status open_adapter(fm_device **device, const fm_adapter *adapter, int number,
                              const fm_open_options *options, const char *wanted,
                              fm_device_name *name)
{
    fm_api only;
    FM_TRY(wanted_api(&options->desc, &only));
    fm_status first = FM_OK;
    fm_message cause;
    for (fm_api api = only ? only : FM_API_GL; api <= (only ? only : FM_API_ES2); api++) {
        fm_device_name found;
        fm_status status = identify(device, adapter, api, &found);
        if (status == FM_OK && !is_wanted(*device, number, wanted))
            fm_close(device);
        else if (status == FM_OK)
            status = prepare(device, number, options);
        if (!gives_way(status) || !first || (first == FM_E_NO_DEVICE && status != first)) {
            first = status;
            cause = *fm_error();
            *name = found;
        }
        if (!gives_way(status))
            return status;
    }
    *fm_error() = cause;
    return first;
}

fm_status fm_open_number(fm_device **device, const fm_open_options *options, int number,
                         fm_device_name *name)
{
    fm_adapter adapters[FM_MAX_ADAPTERS];
    fm_list_adapters(adapters);
    return open_adapter(device, &adapters[number], number, options, NULL, name);
}

typedef struct search {
    const fm_open_options *options;
    const char *wanted;
    bool matched;
    fm_message tried;       /* a line for each device */
    fm_message passed_over; /* those of them that a user should hear of */
} search;

static fm_status explain_none(const search *s)
{
    if (!s->tried.text[0])
        return FM_FAIL(
            FM_E_NO_DEVICE,
            "found none of EGL, GLX and OSMesa. Install Mesa, whose software renderer needs "
            "no GPU (Debian: libegl1 libopengl0 libgl1-mesa-dri)");
    if (!s->wanted || s->matched)
        return FM_FAIL(FM_E_NO_DEVICE, "no usable device:%s", s->tried.text);
    return FM_FAIL(names_a_kind(s->wanted) ? FM_E_NO_DEVICE : FM_E_ARGUMENT,
                   "no device matches '%s'. The devices are:%s", s->wanted, s->tried.text);
}

/* With FM_OK and no device, the search goes on. */
static fm_status try_adapter(search *s, const fm_adapter *adapter, int number, fm_device **device)
{
    fm_device_name name;
    fm_status status = open_adapter(device, adapter, number, s->options, s->wanted, &name);
    if (status == FM_OK && !*device) {
        fm_message_add(&s->tried, "\n  %d  %s", number, name.text);
        return FM_OK;
    }
    s->matched |= status != FM_E_NO_DEVICE || wanted_number(s->wanted) == number;
    if (!gives_way(status))
        return status;
    fm_message_add(&s->tried, "\n  %d  %s: %s", number, name.text, fm_error()->text);
    /* A system with one GPU lists drivers that it lacks, too; those are not worth a word. */
    if (!s->wanted && (status != FM_E_NO_DEVICE || adapter->node))
        fm_message_add(&s->passed_over, "\n  %d  %s: %s", number, name.text, fm_error()->text);
    return FM_OK;
}

/* The display comes last if a device is named, since it may not answer; or if it draws in software,
 * since the other routes do as well without it. */
static bool display_comes_last(const fm_adapter *display, const char *wanted)
{
    if (wanted && strcmp(wanted, "hardware") != 0)
        return true;
    fm_device *device;
    bool is_software =
        identify(&device, display, FM_API_GL, &(fm_device_name){ "" }) == FM_OK && device->software;
    fm_close(&device);
    return is_software;
}

static fm_status try_all(search *s, fm_device **device)
{
    fm_adapter adapters[FM_MAX_ADAPTERS];
    int count = fm_list_adapters(adapters), display = -1;
    for (int number = 0; number < count; number++)
        display = adapters[number].rank == FM_RANK_DISPLAY ? number : display;
    if (s->options->window)
        return try_adapter(s, s->options->window, FM_MAX(0, display), device);

    bool waits = false;
    for (int number = 0; number < count && !*device; number++) {
        if (number == display && number + 1 < count &&
            display_comes_last(&adapters[number], s->wanted))
            waits = true;
        else
            FM_TRY(try_adapter(s, &adapters[number], number, device));
    }
    return waits && !*device ? try_adapter(s, &adapters[display], display, device) : FM_OK;
}

fm_status fm_open_with(fm_device **device, const fm_open_options *options)
{
    search s = { options, setting(options->desc.device, "FRAGMILL_DEVICE") };
    *device = NULL;
    if (fm_forked_after_gl())
        return FM_FAIL(FM_E_FORKED, "%s", fm_status_text(FM_E_FORKED));
    FM_TRY(wanted_profile(&options->desc, &(fm_profile){ FM_PROFILE_BEST }));
    FM_TRY(wanted_api(&options->desc, &(fm_api){ FM_API_ANY }));
    FM_TRY(wanted_duty(&options->desc, &(int){ 0 }));
    FM_TRY(try_all(&s, device));
    if (!*device)
        return explain_none(&s);
    if (s.passed_over.text[0])
        fm_warn("passing over:%s", s.passed_over.text);
    fm_error()->text[0] = '\0';
    return FM_OK;
}

fm_status fm_open(fm_device **device, const fm_device_desc *desc)
{
    fm_open_options options = { 0 };
    if (!device)
        return FM_FAIL(FM_E_ARGUMENT, "fm_open needs somewhere to put the device");
    *device = NULL;
    FM_TRY(fm_read_desc(&options.desc, sizeof options.desc, desc));
    fenv_t callers; /* the driver's threads start with the modes that they find */
    fm_use_default_modes(&callers);
    fm_status status = fm_open_with(device, &options);
    fesetenv(&callers);
    return status;
}

/* Destroying the context frees every GL object, so only host memory is left to free. */
void fm_close(fm_device **device)
{
    if (!device || !*device || (atomic_load(&(*device)->busy) && !fm_forked_after_gl()))
        return;
    if (atomic_load(&(*device)->holder) && fm_end(*device) == FM_E_BUSY)
        return;
    while ((*device)->ties)
        fm_untie((*device)->ties);
    if ((*device)->workshop)
        (*device)->close_workshop((*device)->workshop);
    fm_programs_free(*device);
    fm_rankings_free(*device);
    fenv_t callers;
    fm_use_default_modes(&callers);
    if (!fm_forked_after_gl())
        fm_context_close(&(*device)->gl.context);
    fesetenv(&callers);
    free(*device);
    *device = NULL;
}

int fm_device_count(void)
{
    fm_adapter adapters[FM_MAX_ADAPTERS];
    fenv_t callers;
    fm_use_default_modes(&callers);
    int count = fm_forked_after_gl() ? 0 : fm_list_adapters(adapters);
    fesetenv(&callers);
    return count;
}

const char *fm_last_error(const fm_device *device)
{
    return device ? device->last_error.text : fm_error()->text;
}
