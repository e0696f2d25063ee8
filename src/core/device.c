/* Using an open device: taking turns, noticing failure, reporting progress. */
#include "core/device.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

#include "compat/os.h"

/* Its address tells the threads apart. */
static _Thread_local char this_thread;

fm_status fm_device_lose(fm_device *device, const char *evidence)
{
    device->lost = true;
    return FM_FAIL(&device->error, FM_E_LOST,
                   "%s cannot be trusted: %s. Try again, or choose the device 'software'",
                   device->name, evidence);
}

static fm_status make_current(fm_device *device)
{
    if (!fm_context_enter(&device->context))
        return fm_device_lose(device, "its OpenGL context is gone");
    return FM_OK;
}

fm_status fm_device_enter(fm_device *device)
{
    if (!device)
        return FM_E_ARGUMENT;
    if (fm_forked_after_gl())
        return FM_FAIL(&device->error, FM_E_FORKED, "%s", fm_status_text(FM_E_FORKED));
    if (atomic_exchange(&device->busy, true))
        return FM_E_BUSY; /* the message belongs to the call in progress */

    const void *holder = atomic_load(&device->holder);
    fm_status status = holder && holder != &this_thread ? FM_E_BUSY
                       : device->lost ? fm_device_lose(device, "it failed in an earlier call")
                       : holder       ? FM_OK
                                      : make_current(device);
    if (status != FM_OK)
        atomic_store(&device->busy, false);
    return status;
}

fm_status fm_device_leave(fm_device *device, fm_status status)
{
    bool held = atomic_load(&device->holder) != NULL;
    device->progress.task = NULL;
    device->progress.deadline = 0;
    if (device->batch.open && !device->lost && (!held || device->batch.counting)) {
        fm_error first = device->error;
        fm_status finished = fm_batch_finish(device);
        if (status == FM_OK)
            status = finished;
        else if (finished != FM_OK)
            device->error = first;
    }
    if (device->lost)
        atomic_store(&device->holder, NULL);
    if (!held || device->lost)
        fm_context_leave(&device->context);
    atomic_store(&device->busy, false);
    return status;
}

static fm_status hold(fm_device *device, const void *holder)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, atomic_exchange(&device->holder, holder) != holder
                                       ? FM_OK
                                       : FM_FAIL(&device->error, FM_E_ARGUMENT,
                                                 "fm_begin and fm_end must take turns"));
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

fm_status fm_enter_to_destroy(fm_device *device, fm_tie *tie)
{
    fm_status status = fm_device_enter(device);
    if (status != FM_OK && status != FM_E_BUSY)
        fm_untie(tie);
    return status;
}

fm_status fm_device_check(fm_device *device)
{
    GLenum error = glGetError();
    /* A context that asked to hear of resets has this function in one form or the other. */
    if (error == GL_CONTEXT_LOST ||
        (device->context.reports_resets && glGetGraphicsResetStatusARB() != GL_NO_ERROR))
        return fm_device_lose(device, "the driver reset the GPU");
    if (error == GL_OUT_OF_MEMORY)
        return FM_FAIL(&device->error, FM_E_DEVICE_MEMORY, "%s has run out of memory",
                       device->name);
    if (error != GL_NO_ERROR)
        return FM_FAIL(&device->error, FM_E_DRIVER, "%s: OpenGL error 0x%04x", device->name, error);
    return FM_OK;
}

fm_status fm_get_info(const fm_device *device, fm_device_info *info)
{
    if (!device || !info || info->size <= sizeof info->size)
        return FM_E_ARGUMENT;
    fm_device_info ours = { .size = FM_MIN(info->size, sizeof ours),
                            .name = device->name,
                            .driver = device->driver,
                            .number = device->number,
                            .software = device->software,
                            .profile = device->profile,
                            .mantissa_bits = device->caps.mantissa_bits };
    memcpy(info, &ours, ours.size);
    return FM_OK;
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

fm_status fm_progress_report(fm_device *device)
{
    if (device->progress.deadline > 0 && fm_os_seconds() > device->progress.deadline)
        return FM_FAIL(&device->error, FM_E_TIMEOUT, "%s", fm_status_text(FM_E_TIMEOUT));
    if (!device->progress.callback || !device->progress.task)
        return FM_OK;
    /* The callback may well draw a progress bar with a context of its own. */
    fm_context_leave(&device->context);
    int cancel = device->progress.callback(device->progress.user, device->progress.task,
                                           fmin(device->progress.done, device->progress.total),
                                           device->progress.total);
    FM_TRY(make_current(device));
    return cancel ? FM_FAIL(&device->error, FM_E_CANCELLED, "cancelled") : FM_OK;
}

fm_status fm_check_range(fm_device *device, const float *values, size_t count, float *largest)
{
    const fm_caps *caps = &device->caps;
    if (fm_has_whole_range(caps))
        return FM_OK;
    for (size_t i = 0; i < count; i++) {
        float size = fabsf(values[i]);
        if (!isfinite(size) && !caps->infinities)
            return FM_FAIL(&device->error, FM_E_RANGE,
                           "the input holds %g, and %s has neither infinity nor NaN",
                           (double)values[i], device->name);
        if (isfinite(size) && size > 0 && ilogbf(size) >= caps->max_exponent + 1)
            return FM_FAIL(&device->error, FM_E_RANGE,
                           "the input holds %g, and %s stops at 2^%d; scale the input down",
                           (double)values[i], device->name, caps->max_exponent);
        if (isfinite(size))
            *largest = fmaxf(*largest, size);
    }
    return FM_OK;
}
