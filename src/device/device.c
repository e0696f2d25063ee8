/* Using an open device: taking turns, noticing failure, reporting progress. */
#include "device/device.h"

#include <math.h>
#include <string.h>

#include "compat/os.h"

/* Its address tells the threads apart. */
static _Thread_local char this_thread;

static fm_status make_current(fm_device *device)
{
    if (!fm_context_enter(&device->gl.context))
        return fm_gl_lose(&device->gl, "its OpenGL context is gone");
    return FM_OK;
}

static fm_status refuse(fm_status status)
{
    return FM_FAIL(status, "%s", fm_status_text(status));
}

static fm_status release(fm_device *device, fm_status status)
{
    fm_note_failure(device, status);
    fesetenv(&device->callers_modes);
    atomic_store(&device->busy, false);
    return status;
}

fm_status fm_device_claim(fm_device *device)
{
    if (!device)
        return FM_FAIL(FM_E_ARGUMENT, "there is no device, or it has been closed");
    if (fm_forked_after_gl()) {
        refuse(FM_E_FORKED);
        device->last_error = *fm_error();
        return FM_E_FORKED;
    }
    if (atomic_exchange(&device->busy, true))
        return refuse(FM_E_BUSY);
    fm_use_default_modes(&device->callers_modes);
    const void *holder = atomic_load(&device->holder);
    fm_status status = holder && holder != &this_thread ? refuse(FM_E_BUSY)
                       : device->gl.lost ? fm_gl_lose(&device->gl, "it failed in an earlier call")
                                         : FM_OK;
    device->is_awake = holder != NULL;
    return status == FM_OK ? FM_OK : release(device, status);
}

fm_status fm_device_wake(fm_device *device)
{
    if (!device->is_awake)
        FM_TRY(make_current(device));
    device->is_awake = true;
    return FM_OK;
}

fm_status fm_device_enter(fm_device *device)
{
    FM_TRY(fm_device_claim(device));
    fm_status status = fm_device_wake(device);
    return status == FM_OK ? FM_OK : release(device, status);
}

fm_status fm_device_enter_quietly(fm_device *device)
{
    FM_TRY(fm_device_enter(device));
    device->progress.is_quiet = true;
    return FM_OK;
}

fm_status fm_device_leave(fm_device *device, fm_status status)
{
    bool held = atomic_load(&device->holder) != NULL;
    device->progress.task = NULL;
    device->progress.is_quiet = false;
    device->progress.deadline = 0;
    if (device->batch.open && !device->gl.lost && (!held || device->batch.counting)) {
        fm_message first;
        if (status != FM_OK)
            first = *fm_error();
        fm_status finished = fm_batch_finish(device);
        if (status == FM_OK)
            status = finished;
        else if (finished != FM_OK)
            *fm_error() = first;
    }
    if (device->gl.lost)
        atomic_store(&device->holder, NULL);
    if (device->is_awake && (!held || device->gl.lost))
        fm_context_leave(&device->gl.context);
    return release(device, status);
}

static fm_status hold(fm_device *device, const void *holder)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device,
                           atomic_exchange(&device->holder, holder) != holder
                               ? FM_OK
                               : FM_FAIL(FM_E_ARGUMENT, "fm_begin and fm_end must take turns"));
}

fm_status fm_begin(fm_device *device)
{
    return hold(device, &this_thread);
}

fm_status fm_end(fm_device *device)
{
    return hold(device, NULL);
}

void fm_tie_to(fm_device *device, fm_tie *tie, fm_device **holder)
{
    *tie = (fm_tie){ device->ties, &device->ties, holder };
    if (tie->next)
        tie->next->link = &tie->next;
    device->ties = tie;
    *holder = device;
}

void fm_untie(fm_tie *tie)
{
    if (!*tie->device)
        return;
    *tie->device = NULL;
    *tie->link = tie->next;
    if (tie->next)
        tie->next->link = tie->link;
}

void fm_destroy(fm_tie *tie, void (*release_object)(void *object), void *object)
{
    fm_message earlier = *fm_error(); /* this may be the tidying after a failure */
    fm_device *device = *tie->device;

    fm_status status = fm_device_enter(device);
    if (status != FM_OK && status != FM_E_BUSY)
        fm_untie(tie);
    if (status != FM_E_BUSY)
        release_object(object);
    if (status == FM_OK)
        fm_device_leave(device, FM_OK);
    *fm_error() = earlier;
}

fm_status fm_get_info(const fm_device *device, fm_device_info *info)
{
    if (!device)
        return FM_E_ARGUMENT;
    fm_device_info ours = { .size = sizeof ours,
                            .name = device->name,
                            .driver = device->gl.driver,
                            .number = device->number,
                            .software = device->software,
                            .profile = device->profile,
                            .mantissa_bits = device->caps.mantissa_bits,
                            .memory_bytes = (uint64_t)device->caps.memory_mb << 20,
                            .peak_bytes = device->textures.peak_bytes,
                            .passes = device->pass_count,
                            .shaders = device->shader_count,
                            .api = device->gl.context.api,
                            .duty = device->duty.percent };
    return fm_write_info(info, &ours);
}

bool fm_get_capability(const fm_device *device, size_t index, fm_capability *capability)
{
    const fm_capability all[] = {
#define ROW(name, least, meaning) { #name, meaning, device->caps.name },
        FM_CAPS(ROW)
    };
    if (index >= FM_COUNT(all))
        return false;
    *capability = all[index];
    if (index == offsetof(fm_caps, loop_limit) / sizeof(int) &&
        capability->value == FM_LONGEST_LOOP)
        capability->meaning = "iterations that a shader's loops may make (no limit found)";
    return true;
}

void fm_set_progress(fm_device *device, fm_progress_fn callback, void *user)
{
    if (!device)
        return;
    device->progress.callback = callback;
    device->progress.user = user;
}

void fm_progress_start(fm_device *device, const char *task, double total)
{
    device->progress.task = task;
    device->progress.done = 0;
    device->progress.total = total;
}

static fm_status call_back(fm_device *device, const char *task, double done, double total,
                           bool *cancels)
{
    /* The callback may well draw a progress bar with a context of its own. */
    fm_context_leave(&device->gl.context);
    fesetenv(&device->callers_modes);
    *cancels = device->progress.callback(device->progress.user, task, fmin(done, total), total);
    fm_use_default_modes(&device->callers_modes);
    return make_current(device);
}

fm_status fm_progress_report(fm_device *device)
{
    if (device->progress.deadline > 0 && fm_os_seconds() > device->progress.deadline)
        return FM_FAIL(FM_E_TIMEOUT, "%s", fm_status_text(FM_E_TIMEOUT));
    if (!device->progress.callback || !device->progress.task || device->progress.is_quiet)
        return FM_OK;
    bool cancels;
    FM_TRY(call_back(device, device->progress.task, device->progress.done, device->progress.total,
                     &cancels));
    return cancels ? FM_FAIL(FM_E_CANCELLED, "cancelled") : FM_OK;
}

fm_status fm_progress_report_rest(fm_device *device, bool *hurries)
{
    return device->progress.callback && !device->progress.task
               ? call_back(device, "rest", 0, 1, hurries)
               : fm_progress_report(device);
}

fm_status fm_check_range(fm_device *device, const float *values, size_t count, float *largest)
{
    const fm_caps *caps = &device->caps;
    if (fm_has_whole_range(caps))
        return FM_OK;
    for (size_t i = 0; i < count; i++) {
        float size = fabsf(values[i]);
        if (!isfinite(size) && !caps->infinities)
            return FM_FAIL(FM_E_RANGE, "the input holds %g, and %s has neither infinity nor NaN",
                           (double)values[i], device->name);
        if (isfinite(size) && size > 0 && ilogbf(size) >= caps->max_exponent + 1)
            return FM_FAIL(FM_E_RANGE,
                           "the input holds %g, and %s stops at 2^%d; scale the input down",
                           (double)values[i], device->name, caps->max_exponent);
        if (isfinite(size))
            *largest = fmaxf(*largest, size);
    }
    return FM_OK;
}
