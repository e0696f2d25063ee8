/* A failure is a status, plus a sentence written where the cause is known. Each thread has one
 * such sentence, so nothing needs passing along but the status. */
#ifndef FM_BASE_ERROR_H
#define FM_BASE_ERROR_H

#include <fragmill/base.h>

#include "base/util.h"

/* Words being put together. What does not fit is cut off. */
typedef struct fm_message {
    char text[2048];
} fm_message;
void fm_message_add(fm_message *message, const char *format, ...) FM_PRINTF(2);

/* This thread's latest failure. Copy it to keep it across a call that may fail too. */
fm_message *fm_error(void);
void fm_error_set(const char *format, ...) FM_PRINTF(1);
#define fm_error_append(...) fm_message_add(fm_error(), __VA_ARGS__)

/* return FM_FAIL(FM_E_..., "format", ...); */
#define FM_FAIL(status, ...) (fm_error_set(__VA_ARGS__), (fm_status)(status))
#define FM_OUT_OF_MEMORY() FM_FAIL(FM_E_HOST_MEMORY, "out of memory")

/* Passes a failure up. */
#define FM_TRY(call)              \
    do {                          \
        fm_status tried = (call); \
        if (tried != FM_OK)       \
            return tried;         \
    } while (0)

/* Passes `status` on, and puts "subject: " before a failure's sentence. */
static inline fm_status fm_about(const char *subject, fm_status status)
{
    return status == FM_OK ? FM_OK : FM_FAIL(status, "%s: %s", subject, fm_error()->text);
}

/* To the callback of fm_set_log. */
void fm_log(fm_log_level level, const char *format, ...) FM_PRINTF(2);
#define fm_note(...) fm_log(FM_LOG_NOTE, __VA_ARGS__)
#define fm_warn(...) fm_log(FM_LOG_WARNING, __VA_ARGS__)

/* Copies a caller's descriptor, which may come from an older or a newer header than ours. */
fm_status fm_read_desc(void *ours, size_t our_size, const void *theirs);

/* The other way: as much of `ours` as the caller's struct has room for. Both start with their size.
 */
fm_status fm_write_info(void *theirs, const void *ours);

#endif
