#include "app/files/checkpoint.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "app/files/shared_file.h"
#include "app/files/stop.h"

#define SIGNATURE "fragmill %s checkpoint "

enum {
    LONGEST_HEADER = 8192
};

/* To or from little-endian. */
static void order_words(void *words, size_t count)
{
    for (uint32_t *word = words; fm_host_is_big_endian() && count > 0; count--, word++)
        *word = __builtin_bswap32(*word);
}

static void put(fm_checkpoint_writer *writer, const void *bytes, size_t count)
{
    if (count == 0)
        return;
    writer->crc = (uint32_t)crc32_z(writer->crc, bytes, count);
    fwrite(bytes, 1, count, writer->file.stream);
}

void fm_checkpoint_put(fm_checkpoint_writer *writer, void *words, size_t count)
{
    order_words(words, count);
    put(writer, words, 4 * count);
    order_words(words, count);
}

fm_status fm_checkpoint_begin(fm_checkpoint_writer *writer, const char *path, const char *job,
                              const fm_run_record *record, json_t *header)
{
    char text[LONGEST_HEADER];
    json_t *whole = json_pack("{sI sI ss}", "steps", (json_int_t)record->steps, "frames",
                              (json_int_t)record->frames, "variant", record->variant);
    size_t start =
        (size_t)snprintf(text, sizeof text, SIGNATURE "%d\n", job, FM_MAX(1, record->version));
    size_t room = sizeof text - start - 2;
    size_t length =
        json_object_update_new(whole, header) == 0 ? json_dumpb(whole, text + start, room, 0) : 0;
    json_decref(whole);
    if (length == 0 || length > room)
        return FM_OUT_OF_MEMORY();
    text[start + length] = '\n';
    *writer = (fm_checkpoint_writer){ .path = path };
    FM_TRY(fm_begin_writing(&writer->file, path));
    put(writer, text, start + length + 1);
    return FM_OK;
}

fm_status fm_checkpoint_finish(fm_checkpoint_writer *writer, fm_status status)
{
    fm_checkpoint_put(writer, &(uint32_t){ writer->crc }, 1);
    if (status == FM_OK)
        return fm_finish_writing(&writer->file, writer->path);
    fm_abandon_writing();
    return status;
}

fm_status fm_checkpoint_get(FILE *file, void *words, size_t count)
{
    if (fread(words, 4, count, file) != count)
        return FM_FAIL(FM_E_FILE, "the checkpoint can no longer be read");
    order_words(words, count);
    return FM_OK;
}

int64_t fm_checkpoint_words_left(FILE *file)
{
    int64_t bytes = fm_bytes_left(file);
    return bytes % 4 ? -1 : bytes / 4 - 1;
}

fm_status fm_checkpoint_damaged(void)
{
    return FM_FAIL(FM_E_ARGUMENT, "it is damaged or cut short; give --overwrite to start again");
}

static fm_status check_intact(FILE *file)
{
    Bytef chunk[1 << 16];
    uLong crc = 0;
    uint32_t stated;
    rewind(file);
    for (int64_t left = fm_bytes_left(file) - 4; left > 0; left -= (int64_t)sizeof chunk) {
        FM_TRY(fm_check_stop());
        crc =
            crc32_z(crc, chunk, fread(chunk, 1, (size_t)FM_MIN(left, (int64_t)sizeof chunk), file));
    }
    return fm_checkpoint_get(file, &stated, 1) == FM_OK && stated == crc ? FM_OK
                                                                         : fm_checkpoint_damaged();
}

fm_status fm_checkpoint_compare(json_t *theirs, json_t *ours)
{
    if (!ours)
        return FM_OUT_OF_MEMORY();
    for (void *at = json_object_iter(ours); at; at = json_object_iter_next(ours, at)) {
        const char *name = json_object_iter_key(at);
        const char *was = json_string_value(json_object_get(theirs, name));
        const char *is = json_string_value(json_object_iter_value(at));
        if (!was || strcmp(was, is) != 0)
            return FM_FAIL(FM_E_ARGUMENT,
                           "its %s is %.300s, and this run's is %s. Resume with the same scene and "
                           "options, or give --overwrite to start again",
                           name, was ? was : "unknown", is);
    }
    return FM_OK;
}

static fm_status read_header(FILE *file, const char *job, json_t *physics, fm_run_record *record,
                             json_t **header)
{
    char line[LONGEST_HEADER], signature[64];
    size_t length = (size_t)snprintf(signature, sizeof signature, SIGNATURE, job);
    if (!fgets(line, sizeof line, file) || strncmp(line, signature, length) != 0)
        return FM_FAIL(FM_E_ARGUMENT, "it is not a checkpoint of fragmill %s", job);
    long version = strtol(line + length, NULL, 10);
    int latest = FM_MAX(1, record->version);
    record->is_too_new = version > latest;
    if (record->is_too_new)
        return FM_FAIL(FM_E_ARGUMENT, "its format is past %d, so it needs a later fragmill",
                       latest);
    FM_TRY(check_intact(file));
    if (fseek(file, (long)strlen(line), SEEK_SET) != 0 || !fgets(line, sizeof line, file))
        return fm_checkpoint_damaged();

    json_int_t steps, frames;
    json_t *theirs;
    const char *variant;
    *header = json_loads(line, 0, NULL);
    if (json_unpack(*header, "{sI sI ss so}", "steps", &steps, "frames", &frames, "variant",
                    &variant, "physics", &theirs) != 0 ||
        steps < 0 || steps > INT64_MAX / 16 || frames < 0 || frames > steps)
        return fm_checkpoint_damaged();
    *record = (fm_run_record){ steps, frames, .version = (int)FM_MAX(1, version) };
    snprintf(record->variant, sizeof record->variant, "%s", variant);
    return fm_checkpoint_compare(theirs, physics);
}

fm_status fm_checkpoint_open(FILE *file, const char *job, json_t *physics, fm_run_record *record,
                             json_t **header)
{
    *header = NULL;
    fm_status status = read_header(file, job, physics, record, header);
    json_decref(physics);
    return status;
}
