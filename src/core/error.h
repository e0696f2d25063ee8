/* A failure is a status, plus a sentence written where the cause is known. */
#ifndef FM_CORE_ERROR_H
#define FM_CORE_ERROR_H

#include <fragmill/base.h>

#include "core/util.h"

typedef struct fm_error {
    char text[2048];
} fm_error;

void fm_error_set(fm_error *error, const char *format, ...) FM_PRINTF(2);
void fm_error_append(fm_error *error, const char *format, ...) FM_PRINTF(2);

/* return FM_FAIL(error, FM_E_..., "format", ...); */
#define FM_FAIL(error, status, ...) (fm_error_set(error, __VA_ARGS__), (fm_status)(status))

#define FM_OUT_OF_MEMORY(error) FM_FAIL(error, FM_E_HOST_MEMORY, "out of memory")

/* Passes a failure up. */
#define FM_TRY(call)              \
    do {                          \
        fm_status tried = (call); \
        if (tried != FM_OK)       \
            return tried;         \
    } while (0)

/* Copies a caller's descriptor, which may come from an older or a newer header than ours. */
fm_status fm_read_desc(fm_error *error, void *ours, size_t our_size, const void *theirs);

#endif
