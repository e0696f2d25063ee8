#include "app/work/listing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "app/prime/run.h"
#include "app/work/outlook.h"
#include "app/work/queue.h"

typedef struct listing {
    cli *run;
    const fm_tf_settings *settings;
    pace_meter meter;
    json_t *rows;

    size_t assignments; /* that can be done here, which is what the totals are of */
    double ghz_days, seconds;
    bool has_other_workers;
} listing;

typedef struct cell {
    char text[48];
} cell;

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY + DAY / 4
};

static cell duration_of(double seconds)
{
    static const struct {
        int seconds;
        const char *name;
    } units[] = {
        { YEAR, "years" }, { DAY, "days" }, { HOUR, "h" }, { MINUTE, "min" }, { 1, "s" }
    };
    size_t unit = 0;
    while (unit + 1 < FM_COUNT(units) && seconds < 2.0 * units[unit].seconds)
        unit++;
    cell out;
    double count = seconds / units[unit].seconds;
    snprintf(out.text, sizeof out.text, "%.*f %s", count < 10, count, units[unit].name);
    return out;
}

static cell bounds_of(fm_test_request pm1)
{
    cell out;
    snprintf(out.text, sizeof out.text, "B1=%" PRIu64 ",B2=%" PRIu64, pm1.b1, pm1.b2);
    return out;
}

#define ROW_FORMAT "%12s  %-4s  %-11s %-23s %8s %5s %10s"

/* `problem` is NULL if the device can do it. */
static void print_row(cli *run, const char *number, const fm_assignment *line, const outlook *o,
                      const char *problem)
{
    bool is_factoring = line->kind == FM_LINE_FACTOR;
    cell exponent, range = { "" }, credit = { "" }, done;
    snprintf(exponent.text, sizeof exponent.text, "M%" PRIu32, line->p);
    snprintf(done.text, sizeof done.text, "%d%%", (int)(100 * o->share_done));
    if (is_factoring) {
        snprintf(range.text, sizeof range.text, "2^%d to 2^%d", line->low_bit, line->high_bit);
        snprintf(credit.text, sizeof credit.text, "%.2f", o->ghz_days);
    } else if (line->test.kind == FM_PM1) {
        range = bounds_of(line->test);
    }
    cli_print(run, ROW_FORMAT "\n", number, is_factoring ? "TF" : test_titles[line->test.kind],
              exponent.text, range.text, credit.text, done.text,
              problem ? "-" : duration_of(o->seconds).text);
    if (o->is_taken)
        cli_print(run, "%12s  another worker has it\n", "");
    if (o->owes_pm1)
        cli_print(run, "%12s  P-1 comes first, with %s\n", "", bounds_of(line->owed).text);
    if (o->has_factor)
        cli_print(run, "%12s  results.json.txt has a factor, so it will be retired\n", "");
    if (problem)
        cli_print(run, "%12s  cannot be done on this device: %s\n", "", problem);
}

static json_t *bounds_json(fm_test_request pm1)
{
    return json_pack("{sI sI}", "b1", (json_int_t)pm1.b1, "b2", (json_int_t)pm1.b2);
}

static void describe(json_t *row, const fm_assignment *line, const outlook *o, const char *problem)
{
    bool is_factoring = line->kind == FM_LINE_FACTOR;
    json_object_update_new(row, json_pack("{ss sI ss* sf sb so so*}", "kind",
                                          is_factoring ? "tf" : fm_test_names[line->test.kind],
                                          "exponent", (json_int_t)line->p, "aid",
                                          line->aid[0] ? line->aid : NULL, "done", o->share_done,
                                          "taken", o->is_taken, "seconds",
                                          problem ? json_null() : json_real(o->seconds), "problem",
                                          problem ? fm_json_text(problem) : NULL));
    json_object_update_new(row,
                           is_factoring ? json_pack("{si si sf}", "bitlo", line->low_bit, "bithi",
                                                    line->high_bit, "ghz_days", o->ghz_days)
                           : line->test.kind == FM_PM1
                               ? bounds_json(line->test)
                               : json_pack("{sb so*}", "has_factor", o->has_factor, "pm1_first",
                                           o->owes_pm1 ? bounds_json(line->owed) : NULL));
}

static fm_status list_assignment(listing *l, const char *number, const fm_assignment *line,
                                 json_t *row)
{
    outlook o;
    fm_status status = outlook_of(line, l->settings, &l->meter, &o);
    if (status == FM_E_DEVICE_MEMORY)
        fm_error_append(". `work` will stop at this line");
    else if (status != FM_OK && !fm_leaves_line(status))
        return status;
    const char *problem = status == FM_OK ? NULL : fm_error()->text;
    print_row(l->run, number, line, &o, problem);
    describe(row, line, &o, problem);
    l->has_other_workers |= o.is_taken;
    if (!problem) {
        l->assignments++;
        l->ghz_days += o.ghz_days * (1 - o.share_done);
        l->seconds += o.seconds;
    }
    return fm_check_stop();
}

static void list_refusal(cli *run, const char *number, bool is_faulty, json_t *row)
{
    const char *kind = is_faulty ? "faulty" : "foreign";
    cli_print(run, "%12s  %s, and left as it is: %s\n", number, kind, fm_error()->text);
    json_object_update_new(
        row, json_pack("{ss so}", "kind", kind, "problem", fm_json_text(fm_error()->text)));
}

static fm_status add_row(listing *l, const char *path, size_t number, const char *start,
                         json_t **row)
{
    fm_bytes text = { 0 };
    FM_TRY(fm_bytes_add(&text, start, strcspn(start, "\r\n")));
    *row = json_pack("{ss sI so}", "file", path, "line", (json_int_t)number, "text",
                     fm_json_text(text.text));
    free(text.text);
    return json_array_append_new(l->rows, *row) == 0 ? FM_OK : FM_OUT_OF_MEMORY();
}

static fm_status list_file(listing *l, const char *path, fm_bytes file)
{
    size_t earlier_rows = json_array_size(l->rows);
    fm_assignment line = { 0 };
    for (size_t number = 1; line.end < file.length; number++) {
        line = fm_parse_assignment(file.text, file.length, line.end);
        if (line.kind == FM_LINE_OTHER)
            continue;
        if (json_array_size(l->rows) == earlier_rows)
            cli_print(l->run, ROW_FORMAT "\n", path, "Work", "Number", "Range", "GHz-days", "Done",
                      "Time left");
        json_t *row;
        cell label;
        snprintf(label.text, sizeof label.text, "line %zu", number);
        FM_TRY(add_row(l, path, number, file.text + line.start, &row));
        if (line.kind == FM_LINE_FAULTY || line.kind == FM_LINE_FOREIGN)
            list_refusal(l->run, label.text, line.kind == FM_LINE_FAULTY, row);
        else
            FM_TRY(list_assignment(l, label.text, &line, row));
    }
    return FM_OK;
}

/* False if that is past a lifetime, or past a time_t of 32 bits. */
static bool find_finish(double seconds, time_t *finish)
{
    int64_t when = (int64_t)time(NULL) + (int64_t)fmin(seconds, 100.0 * YEAR);
    *finish = (time_t)when;
    return seconds < 100.0 * YEAR && *finish == when;
}

static void sum_up(const listing *l)
{
    cli *run = l->run;
    time_t finish;
    bool has_date = find_finish(l->seconds, &finish);
    json_object_update_new(
        run->report, json_pack("{sf sf ss? so*}", "ghz_days", l->ghz_days, "seconds", l->seconds,
                               "finishes", has_date ? fm_timestamp_of(finish).text : NULL, "duty",
                               run->device ? json_integer(run->info.duty) : NULL));
    if (!l->assignments) {
        cli_print(run, "%s %s\n", FM_QUEUE_PATH,
                  fm_os_exists(FM_QUEUE_PATH) ? "has no line that can be done here"
                                              : "is not in this folder");
        return;
    }
    fm_message total = { "" };
    fm_message_add(&total, "%zu assignment(s): ", l->assignments);
    if (l->ghz_days > 0)
        fm_message_add(&total, "%.2f GHz-days, ", l->ghz_days);
    fm_message_add(&total, "about %s left", duration_of(l->seconds).text);
    if (run->device && run->info.duty < 100)
        fm_message_add(&total, " at %d%% duty", run->info.duty);
    cell date;
    const struct tm *local = has_date ? localtime(&finish) : NULL;
    if (local && strftime(date.text, sizeof date.text, "%Y-%m-%d %H:%M", local))
        fm_message_add(&total, ", until %s", date.text);
    cli_print(run, "%s\n", total.text);
    if (l->has_other_workers)
        fm_note("if the other worker uses this device, it has made these times too long");
}

static fm_status list_both(listing *l, fm_bytes *queue, fm_bytes *additions)
{
    FM_TRY(fm_read_queue(queue));
    if (l->settings->work_file_add_delay)
        FM_TRY(fm_read_additions(*queue, additions));
    FM_TRY(list_file(l, FM_QUEUE_PATH, *queue));
    FM_TRY(list_file(l, FM_ADDITIONS_PATH, *additions));
    sum_up(l);
    return FM_OK;
}

/* It takes no lock, since that would be a new file. */
fm_status list_queue(cli *run, const fm_tf_settings *settings)
{
    listing l = { run, settings, { run, json_object() }, json_array() };
    fm_bytes queue = { 0 }, additions = { 0 };
    json_object_set_new(run->report, "queue", l.rows);
    fm_status status = list_both(&l, &queue, &additions);
    free(queue.text);
    free(additions.text);
    json_decref(l.meter.measured);
    return status;
}
