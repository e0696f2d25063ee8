#include "app/nbody/checkpoint.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

/* Version 1 has no "pace", since all its steps were whole. "track" and "trails" are optional. */
enum {
    VERSION = 2
};

static uLong pattern_of(const fm_body *bodies, size_t count)
{
    uLong pattern = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t words[FM_BODY_NUMBERS];
        Bytef bytes[sizeof words];
        memcpy(words, &bodies[i], sizeof words);
        for (size_t j = 0; j < sizeof bytes; j++)
            bytes[j] = (Bytef)(words[j / 8] >> j % 8 * 8);
        pattern = crc32(pattern, bytes, sizeof bytes);
    }
    return pattern;
}

/* Checkpoints are compared by these words, so a change here is a new format. A model's last bits
 * depend on the system's sines and roots, so it goes by name. */
static json_t *physics_of(const fm_nbody_desc *desc, const char *model, fm_precision precision)
{
    int count = (int)(desc->bodies.bytes / sizeof(fm_body));
    return json_pack("{so so so so ss*}", "start",
                     model ? json_sprintf("%d bodies of %s", count, model)
                           : json_sprintf("%d bodies with pattern %08lx", count,
                                          pattern_of(desc->bodies.data, (size_t)count)),
                     "G", json_sprintf("%.15g", fmax(0, desc->g)), "softening",
                     json_sprintf("%.15g", desc->softening), "time step",
                     json_sprintf("%.15g", desc->dt), "precision",
                     (const char *[]){ NULL, "single", "extended" }[precision]);
}

static size_t words_of(const fm_trails *trails, const fm_nbody_desc *desc)
{
    return trails->length * (desc->bodies.bytes / sizeof(fm_body)) * (sizeof(fm_trail_mark) / 4);
}

fm_status nbody_begin_checkpoint(fm_checkpoint_writer *writer, const char *path,
                                 const fm_nbody_desc *desc, const char *model, fm_run_record record,
                                 const fm_energy_log *log, const nbody_progress *progress)
{
    fm_nbody_pace pace = progress->pace;
    const fm_track *track = &progress->track;
    const fm_trails *trails = &progress->trails;
    json_t *header = json_pack(
        "{s{sI sf sI sf sb sf si sf si sf} so}", "pace", "leaps", (json_int_t)pace.leaps, "lag",
        pace.lag, "calm_steps", (json_int_t)pace.calm_steps, "horizon", pace.horizon, "is_careful",
        pace.is_careful, "done", pace.done, "short_steps", pace.short_steps, "short_step",
        pace.short_step, "stage", pace.stage, "blur", pace.blur, "physics",
        physics_of(desc, model, pace.is_extended ? FM_PRECISION_EXTENDED : FM_PRECISION_SINGLE));
    if (track->interval)
        json_object_set_new(header, "track",
                            json_pack("{sI sI sI sI}", "interval", (json_int_t)track->interval,
                                      "next_step", (json_int_t)track->next_step, "bytes",
                                      (json_int_t)track->bytes, "crc", (json_int_t)track->crc));
    if (trails->length)
        json_object_set_new(header, "trails",
                            json_pack("{sI sI si}", "first_step", (json_int_t)trails->first_step,
                                      "interval", (json_int_t)trails->interval, "length",
                                      (int)trails->length));
    record.version = VERSION;
    FM_TRY(fm_energy_checkpoint_begin(writer, path, "nbody", &record, log, header));
    if (trails->length)
        fm_checkpoint_put(writer, trails->marks, words_of(trails, desc));
    return FM_OK;
}

static bool is_a_count(json_int_t number)
{
    return number >= 0 && number < INT64_MAX / 4 / FM_MOST_MARKS;
}

static bool read_track(json_t *header, fm_track *track)
{
    json_int_t interval = 0, next_step = 0, bytes = 0, crc = 0;
    int failed = json_unpack(header, "{s?{sI sI sI sI}}", "track", "interval", &interval,
                             "next_step", &next_step, "bytes", &bytes, "crc", &crc);
    *track = (fm_track){ interval, next_step, bytes, (uint32_t)crc };
    return !failed && is_a_count(interval) && is_a_count(next_step) && is_a_count(bytes);
}

static bool read_trails(json_t *header, int64_t steps, fm_trails *trails)
{
    json_int_t first_step = steps, interval = 1;
    int length = 0;
    if (json_unpack(header, "{s?{sI sI si}}", "trails", "first_step", &first_step, "interval",
                    &interval, "length", &length) != 0 ||
        !is_a_count(first_step) || !is_a_count(interval) || !interval || length < 0 ||
        length > (trails->marks ? FM_MOST_MARKS : 0))
        return false;
    trails->first_step = first_step;
    trails->interval = interval;
    trails->length = (size_t)length;
    return fm_trails_next_step(trails) >= steps;
}

static bool read_pace(json_t *header, const fm_run_record *record, fm_nbody_pace *pace)
{
    const char *precision =
        json_string_value(json_object_get(json_object_get(header, "physics"), "precision"));
    *pace = fm_steady_pace(record->steps, precision && strcmp(precision, "extended") == 0);
    if (record->version == 1)
        return true;
    json_int_t leaps, calm_steps;
    int is_careful;
    if (json_unpack(header, "{s{sI sF sI sF sb sF si sF si sF}}", "pace", "leaps", &leaps, "lag",
                    &pace->lag, "calm_steps", &calm_steps, "horizon", &pace->horizon, "is_careful",
                    &is_careful, "done", &pace->done, "short_steps", &pace->short_steps,
                    "short_step", &pace->short_step, "stage", &pace->stage, "blur",
                    &pace->blur) != 0)
        return false;
    pace->leaps = leaps;
    pace->calm_steps = calm_steps;
    pace->is_careful = is_careful;
    return leaps >= 0 && leaps < INT64_MAX / 2 && pace->horizon > 0 && pace->done >= 0 &&
           pace->short_step >= 0 && pace->short_step <= 1 - pace->done && pace->stage >= 0 &&
           pace->short_steps >= 0;
}

fm_status nbody_read_checkpoint(FILE *file, const fm_nbody_desc *desc, const char *model,
                                fm_run_record *record, fm_energy_log *log, nbody_progress *progress)
{
    fm_trails *trails = &progress->trails;
    json_t *header;
    record->version = VERSION;
    fm_status status = fm_checkpoint_open(file, "nbody", physics_of(desc, model, desc->precision),
                                          record, &header);
    if (status == FM_OK &&
        !(read_pace(header, record, &progress->pace) && read_track(header, &progress->track) &&
          read_trails(header, record->steps, trails)))
        status = fm_checkpoint_damaged();
    if (status == FM_OK)
        status = fm_energy_log_read(file, header, record->steps,
                                    (int64_t)(desc->bodies.bytes / sizeof(fm_body)) *
                                            (progress->pace.is_extended ? 16 : 8) +
                                        (int64_t)words_of(trails, desc),
                                    log);
    if (status == FM_OK && trails->length)
        status = fm_checkpoint_get(file, trails->marks, words_of(trails, desc));
    json_decref(header);
    return status;
}
