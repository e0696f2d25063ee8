/* Works through worktodo.txt. A result is written first, then its line is changed, and only then
 * does the finished checkpoint go. So a restart at any point repeats only steps that are harmless.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/test_run.h"
#include "cli/tf_stage.h"
#include "core/tuner.h"
#include "io/gimps/worktodo.h"

static const char help[] =
    "usage: fragmill work [DIR]\n\n"
    "Works through worktodo.txt in DIR: its Factor, PRP, PRPDC, Test, DoubleCheck, Pminus1 and "
    "Pfactor\n"
    "lines. In mfaktc's place, it follows mfaktc.ini, takes in worktodo.add, and adds to\n"
    "results.json.txt. Several may share one folder.\n\n"
    "Example:\n  echo Factor=100043,1,40 > worktodo.txt && fragmill work\n";

static const char queue_path[] = "worktodo.txt", additions_path[] = "worktodo.add";

typedef struct worker {
    cli *run;
    fm_tf_settings settings;
    double last_additions;
    fm_bytes added;
    int faulty_lines;
    bool told_of_foreign;
    fm_assignment line;
    tf_stage stage;
    test_run test;
    fm_test_request passed_over[256]; /* as beyond the device, or giving no result */
    size_t passed_over_count;
} worker;

static fm_status read_lines(worker *w, const char *path, fm_bytes *contents)
{
    FM_TRY(fm_read_whole(path, contents, &w->run->error));
    if (memchr(contents->text, 0, contents->length))
        return FM_FAIL(&w->run->error, FM_E_ARGUMENT,
                       "%s holds zero bytes; save it as UTF-8, not UTF-16", path);
    return FM_OK;
}

/* Calls `use` with a file's text, under its lock. */
static fm_status with_file(worker *w, const char *path,
                           fm_status (*use)(worker *w, fm_bytes contents))
{
    fm_lock lock;
    fm_bytes contents;
    FM_TRY(fm_lock_file(&lock, path, tf_waiter(w->run), &w->run->error));
    fm_status status = read_lines(w, path, &contents);
    if (status == FM_OK)
        status = use(w, contents);
    free(contents.text);
    fm_lock_release(&lock);
    return status;
}

static fm_status append_additions(worker *w, fm_bytes queue)
{
    fm_bytes added = w->added;
    fm_new_file file;
    /* They are there already if the last attempt was killed before it deleted the file. */
    size_t start = queue.length - added.length;
    bool present = added.length <= queue.length &&
                   memcmp(queue.text + start, added.text, added.length) == 0 &&
                   (start == 0 || queue.text[start - 1] == '\n');
    if (!present) {
        FM_TRY(fm_begin_appending(&file, queue_path, queue, &w->run->error));
        fwrite(added.text, 1, added.length, file.stream);
        FM_TRY(fm_finish_writing(&file, queue_path, &w->run->error));
    }
    if (remove(additions_path) != 0)
        return FM_FAIL(&w->run->error, FM_E_FILE, "%s: cannot delete it: %s", additions_path,
                       strerror(errno));
    return FM_OK;
}

/* The two locks nest in mfaktc's order, so that the two programs cannot wait for each other. */
static fm_status take_additions(worker *w, fm_bytes added)
{
    w->added = added;
    return added.length > 0 ? with_file(w, queue_path, append_additions) : FM_OK;
}

static fm_status look_for_additions(worker *w)
{
    w->last_additions = fm_os_seconds();
    return w->settings.work_file_add_delay ? with_file(w, additions_path, take_additions) : FM_OK;
}

static fm_status between_chunks(void *user)
{
    worker *w = user;
    return fm_os_seconds() - w->last_additions < w->settings.work_file_add_delay
               ? FM_OK
               : look_for_additions(w);
}

/* With Stages=1 a stage is one bit, or as many small levels as span 250,000,000 k to a class. */
static void plan_stage(worker *w)
{
    const uint64_t widest = (uint64_t)250000000 * FM_CLASSES;
    fm_tf_checkpoint *search = &w->stage.search;
    w->stage = (tf_stage){
        .run = w->run, .settings = &w->settings, .between_chunks = between_chunks, .user = w
    };
    search->low_bit = w->line.low_bit;
    for (search->high_bit = w->line.high_bit;; search->high_bit--) {
        fm_tf_range *range = &search->state.range;
        fm_tf_bit_range(w->line.p, (uint64_t)search->low_bit, (uint64_t)search->high_bit, range,
                        &w->run->error);
        if (!w->settings.stages || search->high_bit == search->low_bit + 1 ||
            range->last + 1 - range->first <= widest)
            return;
    }
}

static bool is_same_test(fm_test_request one, fm_test_request other)
{
    return one.kind == other.kind && one.p == other.p && one.b1 == other.b1 && one.b2 == other.b2;
}

static bool is_passed_over(const worker *w)
{
    bool found = false;
    for (size_t i = 0; i < w->passed_over_count; i++)
        found |= is_same_test(w->passed_over[i], w->line.test);
    return found;
}

/* The first line that no other worker has. Faulty lines are told of when none is left. */
static fm_status claim_line(worker *w, fm_bytes queue)
{
    fm_error problem;
    for (size_t start = 0; start < queue.length; start = w->line.end) {
        w->line = fm_parse_assignment(queue.text, queue.length, start, &problem);
        fm_status status = FM_E_BUSY;
        if (w->line.kind == FM_LINE_FACTOR) {
            plan_stage(w);
            fm_list_known_factors(queue.text, &w->line, &w->stage.known);
            status = tf_stage_claim(&w->stage, true);
        } else if (w->line.kind == FM_LINE_TEST && !is_passed_over(w)) {
            w->test =
                (test_run){ w->run, &w->settings, .between_segments = between_chunks, .user = w };
            status = test_run_claim(&w->test, w->line.test);
        }
        if (status != FM_E_BUSY)
            return status;
    }
    w->line.kind = FM_LINE_OTHER;
    return FM_OK;
}

static fm_status tell_of_faulty_lines(worker *w, fm_bytes queue)
{
    fm_assignment line = { 0 };
    w->faulty_lines = 0;
    for (size_t number = 1; line.end < queue.length; number++) {
        fm_error problem;
        line = fm_parse_assignment(queue.text, queue.length, line.end, &problem);
        if (line.kind == FM_LINE_FAULTY || (line.kind == FM_LINE_FOREIGN && !w->told_of_foreign))
            cli_note(w->run, "%s: line %zu is left as it is: %s", queue_path, number, problem.text);
        w->faulty_lines += line.kind == FM_LINE_FAULTY;
    }
    w->told_of_foreign = true;
    return FM_OK;
}

/* 0 if the line is other work. */
static int likeness(const worker *w, const fm_assignment *line)
{
    bool is_same_work = line->kind == FM_LINE_TEST
                            ? is_same_test(line->test, w->line.test)
                            : line->p == w->line.p && line->low_bit == w->line.low_bit &&
                                  line->high_bit >= w->stage.search.high_bit;
    if (line->kind != w->line.kind || !is_same_work)
        return 0;
    return 1 + (line->high_bit == w->line.high_bit) + 2 * (strcmp(line->aid, w->line.aid) == 0);
}

/* The file may have been edited meanwhile: AutoPrimeNet adds an AID, or a user raises the upper
 * level. So the line is looked for afresh, as it was or else as the most like it. */
static fm_assignment find_line(const worker *w, fm_bytes queue)
{
    fm_assignment found = { 0 };
    for (fm_assignment line = { 0 }; line.end < queue.length;) {
        fm_error problem;
        line = fm_parse_assignment(queue.text, queue.length, line.end, &problem);
        if (likeness(w, &line) > likeness(w, &found))
            found = line;
    }
    return found;
}

/* Without the lock, so that no result waits for another program. Half an AID is no AID. */
static fm_status take_new_aid(worker *w)
{
    fm_bytes queue;
    fm_status status = read_lines(w, queue_path, &queue);
    if (status == FM_OK && !w->line.aid[0])
        memcpy(w->line.aid, find_line(w, queue).aid, sizeof w->line.aid);
    free(queue.text);
    return status;
}

static fm_status retire_line(worker *w, fm_bytes queue)
{
    const fm_tf_checkpoint *search = &w->stage.search;
    fm_assignment line = find_line(w, queue);
    if (line.kind != w->line.kind)
        return FM_OK;
    bool done = line.kind == FM_LINE_TEST || search->high_bit == line.high_bit ||
                (w->settings.stop_after_factor && tf_stage_has_new_prime(&w->stage));
    size_t cut = done ? line.start : line.low_bit_start,
           resume = done ? line.end : line.low_bit_end;
    char level[16];
    size_t digits = done ? 0 : (size_t)snprintf(level, sizeof level, "%d", search->high_bit);
    const fm_bytes parts[] = { { queue.text, cut },
                               { level, digits },
                               { queue.text + resume, queue.length - resume } };
    return fm_write_whole(queue_path, parts, FM_COUNT(parts), &w->run->error);
}

static fm_status finish_stage(worker *w, json_t *results)
{
    FM_TRY(tf_stage_search(&w->stage));
    FM_TRY(take_new_aid(w));
    FM_TRY(tf_stage_record(&w->stage, w->line.aid));
    FM_TRY(with_file(w, queue_path, retire_line));
    tf_stage_forget(&w->stage);
    json_array_append_new(results, tf_stage_report(&w->stage));
    return fm_check_stop(&w->run->error);
}

static fm_status finish_test(worker *w, json_t *results)
{
    unsigned long p = w->line.p;
    if (w->line.wants_p_minus_1)
        cli_note(
            w->run,
            "M%lu is tested without the P-1 that its line suggests; a Pfactor line would do that",
            p);
    fm_status status = test_run_compute(&w->test);
    if ((fm_is_beyond_device(status) || status == FM_E_RANGE) &&
        w->passed_over_count < FM_COUNT(w->passed_over)) {
        cli_note(w->run, "%s: the line for M%lu is left as it is: %s", queue_path, p,
                 w->run->error.text);
        w->passed_over[w->passed_over_count++] = w->line.test;
        return FM_OK;
    }
    FM_TRY(status);
    FM_TRY(take_new_aid(w));
    FM_TRY(test_run_record(&w->test, w->line.aid));
    FM_TRY(with_file(w, queue_path, retire_line));
    test_run_forget(&w->test);
    json_array_append_new(results, test_run_report(&w->test));
    return fm_check_stop(&w->run->error);
}

static fm_status work_through(worker *w, json_t *results)
{
    for (bool first = true;; first = false) {
        FM_TRY(look_for_additions(w));
        FM_TRY(with_file(w, queue_path, claim_line));
        bool nothing_left = w->line.kind == FM_LINE_OTHER;
        fm_status status = first || (nothing_left && !w->faulty_lines)
                               ? with_file(w, queue_path, tell_of_faulty_lines)
                               : FM_OK;
        if (nothing_left)
            return status;
        if (status == FM_OK)
            status = (w->line.kind == FM_LINE_TEST ? finish_test : finish_stage)(w, results);
        if (w->line.kind == FM_LINE_TEST)
            test_run_release(&w->test);
        else
            fm_lock_release(&w->stage.claim);
        FM_TRY(status);
    }
}

static fm_status run_work(cli *run)
{
    worker w = { .run = run };
    FM_TRY(cli_parse(run, NULL));
    if (run->argument_count > 1)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "work takes one folder");
    if (run->argument_count == 1 && !fm_enter_folder(run->arguments[0]))
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "%s: %s", run->arguments[0], strerror(errno));
    FM_TRY(tf_load_settings(run, &w.settings));

    json_t *results = json_array();
    json_object_set_new(run->report, "results", results);
    FM_TRY(work_through(&w, results));
    if (w.faulty_lines)
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "%s: %d line(s) cannot be worked", queue_path,
                       w.faulty_lines);
    cli_print(run, "%s has no line left that can be done here\n", queue_path);
    return FM_OK;
}

const cli_command cli_work = { "work", "work through a GIMPS worktodo.txt", help, run_work };
