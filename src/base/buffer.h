/* Memory that grows. */
#ifndef FM_BASE_BUFFER_H
#define FM_BASE_BUFFER_H

#include "base/error.h"

/* The list, with room for `needed` items. NULL if there is no memory, and the list then stays. */
void *fm_grow(void *items, size_t needed, size_t *room, size_t item_bytes);

/* Any bytes, followed by a zero. It starts zeroed, and its owner frees `text`. */
typedef struct fm_bytes {
    char *text;
    size_t length, room;
} fm_bytes;
fm_status fm_bytes_add(fm_bytes *bytes, const void *more, size_t count);

/* Adds a whole file. Any trouble is FM_E_ARGUMENT, and errno is ENOENT if there is no such file. */
fm_status fm_bytes_load(fm_bytes *bytes, const char *path, int most_mebibytes);

/* The text after any byte-order mark, which Windows programs put first. */
const char *fm_skip_byte_order_mark(const char *text);

#endif
