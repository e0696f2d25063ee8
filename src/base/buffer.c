#include "base/buffer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void *fm_grow(void *items, size_t needed, size_t *room, size_t item_bytes)
{
    if (items && needed <= *room)
        return items;
    size_t larger = needed + needed / 2 + 16;
    items = needed > SIZE_MAX / 2 / item_bytes ? NULL : realloc(items, larger * item_bytes);
    if (items)
        *room = larger;
    return items;
}

fm_status fm_bytes_add(fm_bytes *bytes, const void *more, size_t count)
{
    char *text = fm_grow(bytes->text, bytes->length + count + 1, &bytes->room, 1);
    if (!text)
        return FM_OUT_OF_MEMORY();
    memcpy(text + bytes->length, more, count);
    bytes->text = text;
    bytes->length += count;
    text[bytes->length] = '\0';
    return FM_OK;
}

fm_status fm_bytes_load(fm_bytes *bytes, const char *path, int most_mebibytes)
{
    char chunk[1 << 14];
    FM_TRY(fm_bytes_add(bytes, "", 0));
    FILE *file = fopen(path, "rb");
    if (!file)
        return FM_FAIL(FM_E_ARGUMENT, "%s", strerror(errno));
    fm_status status = FM_OK;
    while (status == FM_OK && !feof(file)) {
        size_t count = fread(chunk, 1, sizeof chunk, file);
        status = ferror(file) ? FM_FAIL(FM_E_ARGUMENT, "%s", strerror(errno))
                 : bytes->length + count > (size_t)most_mebibytes << 20
                     ? FM_FAIL(FM_E_ARGUMENT, "it is over the limit of %d MiB", most_mebibytes)
                     : fm_bytes_add(bytes, chunk, count);
    }
    fclose(file);
    errno = 0;
    return status;
}

const char *fm_skip_byte_order_mark(const char *text)
{
    return text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}
