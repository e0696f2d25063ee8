/* The version, statuses and spans: what every other header needs. */
#ifndef FRAGMILL_BASE_H
#define FRAGMILL_BASE_H

#include <stddef.h>

#define FM_VERSION "0.2.0"

#if defined(__GNUC__) && !defined(_WIN32) && defined(__cplusplus)
#define FM_API extern "C" __attribute__((visibility("default")))
#elif defined(__GNUC__) && !defined(_WIN32)
#define FM_API __attribute__((visibility("default")))
#elif defined(__cplusplus)
#define FM_API extern "C"
#else
#define FM_API
#endif

/* docs/c-api.md says what each means. Later versions may add more at the end. */
typedef enum fm_status {
    FM_OK,
    FM_E_ARGUMENT,
    FM_E_NO_DEVICE,
    FM_E_UNSUPPORTED,
    FM_E_HOST_MEMORY,
    FM_E_DEVICE_MEMORY,
    FM_E_RANGE,
    FM_E_FEEDBACK,
    FM_E_SHADER,
    FM_E_LOOP,
    FM_E_WRONG_ANSWER,
    FM_E_LOST,
    FM_E_DRIVER,
    FM_E_BUSY,
    FM_E_FORKED,
    FM_E_CANCELLED,
    FM_E_FILE,
    FM_E_DIVERGED,
    FM_E_KERNEL,
    FM_E_INDEX,
    FM_E_TIMEOUT,
    FM_E_NO_FIT,
    FM_E_ASSERTION,
    FM_E_TYPE
} fm_status;

/* Of the library that is running, where FM_VERSION is that of the header. */
FM_API const char *fm_version(void);

/* "FM_E_LOST", and a phrase that explains it. fm_last_error has the particulars. */
FM_API const char *fm_status_name(fm_status status);
FM_API const char *fm_status_text(fm_status status);

/* Extended precision is pairs of floats: about 14 digits. */
typedef enum fm_precision {
    FM_PRECISION_AUTO, /* as the numbers need */
    FM_PRECISION_SINGLE,
    FM_PRECISION_EXTENDED
} fm_precision;

typedef enum fm_log_level {
    FM_LOG_NOTE,   /* a choice that the library made */
    FM_LOG_WARNING /* something that may matter to the result, or to its speed */
} fm_log_level;

/* One callback serves the whole process, so set it before other threads use the library. It runs
 * within a call, and may use neither the library nor OpenGL. Without one, nothing is shown. */
typedef void (*fm_log_fn)(void *user, fm_log_level level, const char *message);
FM_API void fm_set_log(fm_log_fn callback, void *user);

/* A buffer with its length. The library never keeps one beyond the call. */
typedef struct fm_span {
    void *data;
    size_t bytes;
} fm_span;

/* GCC would take a pointer to const for a read, and warn of a buffer that is yet to be filled. */
#if defined(__GNUC__) && __GNUC__ >= 11
static inline fm_span fm_span_of(const void *data, size_t bytes) __attribute__((access(none, 1)));
#endif

static inline fm_span fm_span_of(const void *data, size_t bytes)
{
    fm_span span = { (void *)data, bytes };
    return span;
}

/* The span of a C array. For a pointer, use fm_span_of. */
#define FM_SPAN(array) fm_span_of((array), sizeof(array))

#endif
