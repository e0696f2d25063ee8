#include "app/tf/result.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

#include "compat/process.h"
#include "jobs/unstable.h"

#define DETAILS "OpenGL"

static void select_factors(const fm_tf_state *state, bool prime, fm_factors *selected)
{
    selected->count = 0;
    for (size_t i = 0; i < state->factors.count; i++)
        if (fm_tf_is_prime(state->range.p, state->factors.k[i]) == prime)
            selected->k[selected->count++] = state->factors.k[i];
}

json_t *fm_factors_json(const fm_tf_state *state, bool prime)
{
    fm_factors selected;
    json_t *list = json_array();
    select_factors(state, prime, &selected);
    for (size_t i = 0; i < selected.count; i++) {
        char digits[FM_FACTOR_DIGITS];
        fm_tf_candidate_text(state->range.p, selected.k[i], digits);
        json_array_append_new(list, json_string(digits));
    }
    return list;
}

/* What both kinds of line are made from. */
typedef struct facts {
    const fm_tf_result *result;
    uint32_t p;
    int low_bit, high_bit;
    bool complete;
    fm_factors primes;
    fm_timestamp timestamp;
    char readable_time[40];
} facts;

static json_t *result_json(const facts *about)
{
    const fm_tf_result *result = about->result;
    char text[FM_CHECKPOINT_BYTES], checksum[16];
    size_t used = (size_t)sprintf(text, "%" PRIu32 ";TF;", about->p);
    used += fm_format_factors(about->p, &about->primes, text + used);
    used += (size_t)sprintf(
        text + used,
        ";;%d;%d;%d;;;fragmill;" FM_VERSION ";%s;" DETAILS ";" FM_SYSTEM ";" FM_ARCHITECTURE ";%s",
        about->low_bit, about->high_bit, about->complete, result->kernel, about->timestamp.text);
    snprintf(checksum, sizeof checksum, "%08lX", crc32(0, (const Bytef *)text, (uInt)used));

    const fm_tf_settings *settings = result->settings;
    return json_pack("{sI ss ss si si sb so* s{ss ss ss ss} ss so* so* ss* s{ss ss} s{si ss}}",
                     "exponent", (json_int_t)about->p, "worktype", "TF", "status",
                     about->primes.count ? "F" : "NF", "bitlo", about->low_bit, "bithi",
                     about->high_bit, "rangecomplete", about->complete, "factors",
                     about->primes.count ? fm_factors_json(&result->search->state, true) : NULL,
                     "program", "name", "fragmill", "version", FM_VERSION, "kernel", result->kernel,
                     "details", DETAILS, "timestamp", about->timestamp.text, "user",
                     settings->user[0] ? fm_json_text(settings->user) : NULL, "computer",
                     settings->computer[0] ? fm_json_text(settings->computer) : NULL, "aid",
                     result->aid[0] ? result->aid : NULL, "os", "os", FM_SYSTEM, "architecture",
                     FM_ARCHITECTURE, "checksum", "version", 1, "checksum", checksum);
}

static void write_legacy_prefix(const facts *about, bool first, FILE *out)
{
    const fm_tf_settings *settings = about->result->settings;
    if (settings->timestamp_in_results && (first || settings->timestamp_on_same_line))
        fprintf(out, "[%s]%c", about->readable_time, settings->timestamp_on_same_line ? ' ' : '\n');
    if (settings->user[0] && settings->computer[0])
        fprintf(out, "UID: %s/%s, ", settings->user, settings->computer);
}

static void write_legacy_lines(const void *user, const char *earlier, FILE *out)
{
    const facts *about = user;
    char summary[128], digits[FM_FACTOR_DIGITS];
    size_t count = about->primes.count;
    const char *partly = about->complete ? "" : " (partially tested)";
    if (count)
        snprintf(summary, sizeof summary,
                 "found %zu factor%s for M%" PRIu32 " from 2^%2d to 2^%2d%s [fragmill ", count,
                 count == 1 ? "" : "s", about->p, about->low_bit, about->high_bit, partly);
    else
        snprintf(summary, sizeof summary, "no factor for M%" PRIu32 " from 2^%d to 2^%d [fragmill ",
                 about->p, about->low_bit, about->high_bit);
    if (strstr(earlier, summary))
        return;
    for (size_t i = 0; i < count; i++) {
        fm_tf_candidate_text(about->p, about->primes.k[i], digits);
        write_legacy_prefix(about, i == 0, out);
        fprintf(out,
                "M%" PRIu32 " has a factor: %s [TF:%d:%d%s:fragmill " FM_VERSION " %s " DETAILS
                "]\n",
                about->p, digits, about->low_bit, about->high_bit, about->complete ? "" : "*",
                about->result->kernel);
    }
    write_legacy_prefix(about, count == 0, out);
    fprintf(out, "%s" FM_VERSION " %s " DETAILS "]\n", summary, about->result->kernel);
}

fm_status fm_record_result(const fm_tf_result *result)
{
    const fm_tf_checkpoint *search = result->search;
    facts about = { .result = result,
                    .p = search->state.range.p,
                    .low_bit = search->low_bit,
                    .high_bit = search->high_bit,
                    .complete = search->state.position.class == FM_CLASSES,
                    .timestamp = fm_timestamp_of((int64_t)search->finished) };
    select_factors(&search->state, true, &about.primes);
    const struct tm *when = gmtime(&(time_t){ (time_t)search->finished });
    snprintf(about.readable_time, sizeof about.readable_time, "%.24s", asctime(when));

    FM_TRY(fm_add_result(result_json(&about)));
    return result->settings->legacy_results
               ? fm_add_lines("results.txt", write_legacy_lines, &about)
               : FM_OK;
}
