#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *text;
} statuses[] = {
#define ROW(name, text) [name] = { #name, text }
    ROW(FM_OK, "success"),
    ROW(FM_E_ARGUMENT, "an argument or setting is not valid"),
    ROW(FM_E_NO_DEVICE, "no usable OpenGL device"),
    ROW(FM_E_UNSUPPORTED, "the device lacks a feature that this needs"),
    ROW(FM_E_HOST_MEMORY, "out of memory"),
    ROW(FM_E_DEVICE_MEMORY, "out of device memory"),
    ROW(FM_E_RANGE, "a number is outside the device's range"),
    ROW(FM_E_FEEDBACK, "an operation cannot read the array that it writes"),
    ROW(FM_E_SHADER, "one of the library's shaders does not compile"),
    ROW(FM_E_LOOP, "a loop is longer than the device will run"),
    ROW(FM_E_WRONG_ANSWER, "the device got a known answer wrong"),
    ROW(FM_E_LOST, "the GPU was reset, or has stopped drawing"),
    ROW(FM_E_DRIVER, "the driver reported an error"),
    ROW(FM_E_BUSY, "the device is in use by another call"),
    ROW(FM_E_FORKED, "OpenGL cannot be used in a process forked after it started"),
    ROW(FM_E_CANCELLED, "cancelled"),
    ROW(FM_E_FILE, "a file cannot be read or written"),
    ROW(FM_E_DIVERGED, "the simulation has become unstable"),
    ROW(FM_E_KERNEL, "the kernel's text has a mistake"),
    ROW(FM_E_INDEX, "a kernel read outside an input"),
    ROW(FM_E_TIMEOUT, "the time limit was reached"),
    ROW(FM_E_NO_FIT, "a shader is too large for the chip"),
    ROW(FM_E_ASSERTION, "a kernel's assertion failed"),
    ROW(FM_E_TYPE, "the operation does not take elements of that type"),
};

const char *fm_version(void)
{
    return FM_VERSION;
}

const char *fm_status_name(fm_status status)
{
    return (size_t)status < FM_COUNT(statuses) ? statuses[status].name : "FM_E_UNKNOWN";
}

const char *fm_status_text(fm_status status)
{
    return (size_t)status < FM_COUNT(statuses) ? statuses[status].text : "an unknown status";
}

void fm_message_add(fm_message *message, const char *format, ...)
{
    size_t used = strlen(message->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text + used, sizeof message->text - used, format, arguments);
    va_end(arguments);
}

fm_message *fm_error(void)
{
    static _Thread_local fm_message latest;
    return &latest;
}

void fm_error_set(const char *format, ...)
{
    fm_message fresh; /* the old text may be one of the arguments */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *fm_error() = fresh;
}

static fm_log_fn log_callback;
static void *log_user;

void fm_set_log(fm_log_fn callback, void *user)
{
    log_callback = callback;
    log_user = user;
}

void fm_log(fm_log_level level, const char *format, ...)
{
    fm_message line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    if (log_callback)
        log_callback(log_user, level, line.text);
}

fm_status fm_read_desc(void *ours, size_t our_size, const void *theirs)
{
    enum {
        LARGEST_PLAUSIBLE = 4096
    };
    memset(ours, 0, our_size);
    if (!theirs)
        return FM_OK;
    size_t their_size = *(const size_t *)theirs;
    if (their_size <= sizeof their_size || their_size > LARGEST_PLAUSIBLE)
        return FM_FAIL(FM_E_ARGUMENT, "set the descriptor's `size` to its sizeof");
    for (size_t i = our_size; i < their_size; i++)
        if (((const char *)theirs)[i])
            return FM_FAIL(FM_E_UNSUPPORTED,
                           "the descriptor sets a field that fragmill " FM_VERSION " lacks");
    memcpy(ours, theirs, FM_MIN(our_size, their_size));
    return FM_OK;
}

fm_status fm_write_info(void *theirs, const void *ours)
{
    if (!theirs || *(size_t *)theirs <= sizeof(size_t))
        return FM_FAIL(FM_E_ARGUMENT, "set the struct's `size` to its sizeof");
    size_t size = FM_MIN(*(size_t *)theirs, *(const size_t *)ours);
    memcpy(theirs, ours, size);
    *(size_t *)theirs = size;
    return FM_OK;
}
