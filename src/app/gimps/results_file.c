#include "app/gimps/results_file.h"

#include <errno.h>
#include <gmp.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

fm_timestamp fm_timestamp_of(int64_t unix_time)
{
    fm_timestamp out = { "" };
    const struct tm *when = gmtime(&(time_t){ (time_t)unix_time });
    if (when)
        strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M:%S", when);
    return out;
}

static const char results_path[] = "results.json.txt";

/* The buffer holds all that is added, so it goes in one write, which a kill cannot tear. */
static fm_status append(const char *path, fm_bytes earlier, fm_line_writer write, const void *about)
{
    static char buffer[1 << 18];
    FILE *out = fopen(path, "ab");
    if (!out)
        return fm_cannot_write(path);
    setvbuf(out, buffer, _IOFBF, sizeof buffer);
    if (earlier.length > 0 && earlier.text[earlier.length - 1] != '\n')
        fputc('\n', out);
    write(about, earlier.text, out);
    fm_status status = fm_flush_to_disk(out) ? FM_OK : fm_cannot_write(path);
    fclose(out);
    if (status != FM_OK && truncate(path, (long)earlier.length) != 0)
        fm_error_append("; its last line may be cut short");
    return status;
}

fm_status fm_add_lines(const char *path, fm_line_writer write, const void *about)
{
    fm_lock lock;
    fm_bytes earlier;

    FM_TRY(fm_lock_file(&lock, path));
    fm_status status = fm_read_whole(path, &earlier);
    if (status == FM_OK)
        status = append(path, earlier, write, about);
    free(earlier.text);
    fm_lock_release(&lock);
    return status;
}

/* The results for one exponent. Only lines that have its digits are parsed. */
static json_t *results_in(const char *text, json_int_t exponent)
{
    json_t *results = json_array();
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", (long long)exponent);
    for (const char *at = text; (at = strstr(at, digits)) != NULL; at += strcspn(at, "\n")) {
        while (at > text && at[-1] != '\n')
            at--;
        json_t *line = json_loadb(at, strcspn(at, "\n"), 0, NULL);
        if (json_integer_value(json_object_get(line, "exponent")) == exponent)
            json_array_append(results, line);
        json_decref(line);
    }
    return results;
}

/* The kernel is left out of the comparison, since a restart may be on another device. */
static bool holds_result(const char *text, const json_t *result)
{
    static const char *const keys[] = {
        "worktype", "B1", "B2", "bitlo", "bithi", "timestamp", "aid"
    };
    json_t *lines = results_in(text, json_integer_value(json_object_get(result, "exponent")));
    bool found = false;
    for (size_t n = 0; n < json_array_size(lines) && !found; n++) {
        found = true;
        for (size_t i = 0; i < FM_COUNT(keys); i++) {
            json_t *theirs = json_object_get(json_array_get(lines, n), keys[i]),
                   *ours = json_object_get(result, keys[i]);
            found &= theirs == ours || json_equal(theirs, ours);
        }
    }
    json_decref(lines);
    return found;
}

static void write_json_line(const void *line, const char *earlier, FILE *out)
{
    if (!holds_result(earlier, line)) {
        json_dumpf(line, out, JSON_COMPACT);
        fputc('\n', out);
    }
}

fm_status fm_add_result(json_t *line)
{
    fm_status status =
        line ? fm_add_lines(results_path, write_json_line, line) : FM_OUT_OF_MEMORY();
    json_decref(line);
    return status;
}

static bool is_proper_factor(const char *digits, uint32_t p)
{
    mpz_t q, power;
    mpz_init_set_ui(power, 2);
    bool is_factor = mpz_init_set_str(q, digits ? digits : "", 10) == 0 && mpz_cmp_ui(q, 1) > 0 &&
                     mpz_sizeinbase(q, 2) < p;
    if (is_factor)
        mpz_powm_ui(power, power, p, q);
    is_factor &= mpz_cmp_ui(power, 1) == 0;
    mpz_clears(q, power, NULL);
    return is_factor;
}

fm_status fm_look_up_results(uint32_t p, fm_findings *findings)
{
    fm_bytes file;
    fm_status status = fm_read_whole(results_path, &file);
    json_t *lines = status == FM_OK ? results_in(file.text, p) : NULL;
    *findings = (fm_findings){ 0 };
    for (size_t n = 0; n < json_array_size(lines); n++) {
        const json_t *line = json_array_get(lines, n), *factors = json_object_get(line, "factors");
        const char *worktype = json_string_value(json_object_get(line, "worktype"));
        for (size_t i = 0; i < json_array_size(factors); i++)
            findings->has_factor |=
                is_proper_factor(json_string_value(json_array_get(factors, i)), p);
        if (worktype && strcmp(worktype, "PM1") == 0)
            findings->b1 =
                FM_MAX(findings->b1, (uint64_t)json_integer_value(json_object_get(line, "B1")));
    }
    json_decref(lines);
    free(file.text);
    return status;
}
