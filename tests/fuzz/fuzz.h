/* Shared by the libFuzzer targets. */
#ifndef FM_TESTS_FUZZ_H
#define FM_TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "app/files/host_array.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition)
{
    if (!condition)
        abort();
}

static inline FILE *file_holding(const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    require(file && fwrite(data, 1, size, file) == size);
    rewind(file);
    return file;
}

/* As a checkpoint with its checksum put right, or the fuzzer would never get past that. */
static inline FILE *checkpoint_holding(const uint8_t *data, size_t size)
{
    FILE *file = file_holding(data, size - 4);
    uint32_t crc = (uint32_t)crc32_z(0, data, size - 4);
    require(fseek(file, 0, SEEK_END) == 0 && fwrite(&crc, 4, 1, file) == 1);
    rewind(file);
    return file;
}

/* A refusal has a message, and a success has as many elements as its shape says. */
static inline void check_outcome(fm_status status, const fm_host_array *array)
{
    size_t count = 1;
    for (int axis = 0; axis < array->ndim; axis++)
        count *= array->shape[axis];
    require(status == FM_OK ? array->count == count : fm_error()->text[0] != '\0');
}

#endif
