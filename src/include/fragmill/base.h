/* The version, statuses and spans: what every other header needs. */
#ifndef FRAGMILL_BASE_H
#define FRAGMILL_BASE_H

#include <stddef.h>

#define FM_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define FM_VISIBLE __attribute__((visibility("default")))
#else
#define FM_VISIBLE
#endif

#ifdef __cplusplus
#define FM_API extern "C" FM_VISIBLE
#else
#define FM_API FM_VISIBLE
#endif

/* A status's number is its place in this list, so new ones go at the end. */
#define FM_STATUSES(X)                                                           \
    X(FM_OK, "success")                                                          \
    X(FM_E_ARGUMENT, "an argument or setting is not valid")                      \
    X(FM_E_NO_DEVICE, "no usable OpenGL device")                                 \
    X(FM_E_UNSUPPORTED, "the device lacks a feature that this needs")            \
    X(FM_E_HOST_MEMORY, "out of memory")                                         \
    X(FM_E_DEVICE_MEMORY, "out of device memory")                                \
    X(FM_E_RANGE, "a number is outside the device's range")                      \
    X(FM_E_FEEDBACK, "an operation cannot read the array that it writes")        \
    X(FM_E_SHADER, "a shader does not compile, or does not fit the chip")        \
    X(FM_E_LOOP, "a loop is longer than the device will run")                    \
    X(FM_E_WRONG_ANSWER, "the device got a known answer wrong")                  \
    X(FM_E_LOST, "the GPU was reset, or has stopped drawing")                    \
    X(FM_E_DRIVER, "the driver reported an error")                               \
    X(FM_E_BUSY, "the device is in use by another call")                         \
    X(FM_E_FORKED, "OpenGL cannot be used in a process forked after it started") \
    X(FM_E_CANCELLED, "cancelled")                                               \
    X(FM_E_FILE, "a file cannot be read or written")

#define FM_STATUS_CONSTANT(name, text) name,
typedef enum fm_status {
    FM_STATUSES(FM_STATUS_CONSTANT)
} fm_status;
#undef FM_STATUS_CONSTANT

/* "FM_E_LOST", and a phrase that explains it. fm_last_error has the particulars. */
FM_API const char *fm_status_name(fm_status status);
FM_API const char *fm_status_text(fm_status status);

/* A buffer with its length. The library never keeps one beyond the call. */
typedef struct fm_span {
    void *data;
    size_t bytes;
} fm_span;

static inline fm_span fm_span_of(const void *data, size_t bytes)
{
    fm_span span = { (void *)data, bytes };
    return span;
}

/* The span of a C array. For a pointer, use fm_span_of. */
#define FM_SPAN(array) fm_span_of((array), sizeof(array))

#endif
