#include "cli/test_run.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/tf_stage.h"
#include "io/gimps/savefile.h"
#include "mersenne/big/test.h"

fm_status test_run_claim(test_run *test, fm_test_request asked)
{
    char bound[32] = "";
    if (asked.kind == FM_PM1)
        snprintf(bound, sizeof bound, "_%" PRIu64, asked.b1);
    snprintf(test->path, sizeof test->path, "M%" PRIu32 "%s.%s", asked.p, bound,
             fm_test_names[asked.kind]);
    snprintf(test->older_path, sizeof test->older_path, "%s.bak", test->path);
    FM_TRY(tf_claim_file(test->run, test->path, &test->claim));
    fm_test_state_init(&test->state, asked);
    return FM_OK;
}

void test_run_release(test_run *test)
{
    fm_test_state_clear(&test->state);
    fm_lock_release(&test->claim);
}

typedef struct position {
    char text[48];
} position;

static position position_of(const fm_test_state *state)
{
    position out;
    snprintf(out.text, sizeof out.text, "%s %" PRIu64,
             state->reached ? "stage 2's prime" : "iteration",
             state->reached ? state->reached : (uint64_t)state->iteration);
    return out;
}

static void start_over(test_run *test)
{
    fm_test_request asked = test->state.asked;
    fm_test_state_clear(&test->state);
    fm_test_state_init(&test->state, asked);
}

static fm_status resume_from(test_run *test, const char *path, bool *resumed)
{
    cli *run = test->run;
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno == ENOENT ? FM_OK
                               : FM_FAIL(&run->error, FM_E_FILE, "%s: %s", path, strerror(errno));
    fm_status status = fm_savefile_read(file, &test->state, &run->error);
    fclose(file);
    if (status != FM_OK && status != FM_E_ARGUMENT)
        return FM_FAIL(&run->error, status == FM_E_UNSUPPORTED ? FM_E_ARGUMENT : status, "%s: %s",
                       path, run->error.text);
    *resumed = status == FM_OK;
    if (!*resumed) {
        cli_note(run, "warning: %s is damaged, or of another job, and is passed over", path);
        start_over(test);
    } else if (test->iterations && test->state.iteration > test->iterations) {
        cli_note(run, "%s is past that iteration, so this starts afresh and saves nothing", path);
        start_over(test);
        test->saves = false;
    } else if (!run->quiet) {
        cli_note(run, "resuming from %s, at %s", path, position_of(&test->state).text);
    }
    return FM_OK;
}

static fm_status save(test_run *test)
{
    if (!test->saves)
        return FM_OK;
    if (test->path_is_sound &&
        (!fm_os_remove(test->older_path) || rename(test->path, test->older_path) != 0) &&
        errno != ENOENT)
        return FM_FAIL(&test->run->error, FM_E_FILE, "%s: cannot write it: %s", test->older_path,
                       strerror(errno));
    test->path_is_sound = true;
    return fm_savefile_write(test->path, &test->state, &test->run->error);
}

typedef struct runner {
    test_run *test;
    fm_test on_device;
    int64_t products;       /* in this segment */
    double started, ticked; /* its start, and its last product */
} runner;

static bool tick(void *user)
{
    runner *r = user;
    const fm_test *t = &r->on_device;
    fm_test_request asked = t->state->asked;
    r->products++;
    r->ticked = fm_os_seconds();
    if (cli_progress_is_due(r->test->run)) {
        char task[48], rate[32];
        double each = (r->ticked - r->started) / (double)r->products;
        double total = (double)(r->test->iterations ? FM_MIN(r->test->iterations, t->squarings)
                                                    : t->squarings);
        double done = (double)t->iteration;
        if (t->reached) {
            total = (double)(asked.b2 - asked.b1) / log((double)asked.b2);
            done = (double)(t->reached - asked.b1) / log((double)asked.b2);
        }
        snprintf(task, sizeof task, "M%" PRIu32 "%s", asked.p,
                 asked.kind != FM_PM1 ? ""
                 : t->reached         ? " stage 2"
                                      : " stage 1");
        snprintf(rate, sizeof rate, "%.3g %s each", each < 0.5 ? 1e3 * each : each,
                 each < 0.5 ? "ms" : "s");
        cli_draw_progress(r->test->run, task, done / total, rate, (total - done) * each);
    }
    return fm_process_should_stop();
}

static void tell(void *user, const char *news)
{
    cli_note(((const runner *)user)->test->run, "warning: %s", news);
}

/* It lasts CheckpointDelay, or longer where checking and saving would take over a fiftieth of that.
 */
static int64_t next_segment(const runner *r, int64_t last)
{
    double each = fmax(r->ticked - r->started, 1e-6) / (double)FM_MAX(1, r->products);
    double seconds =
        fmax(r->test->settings->checkpoint_delay, fmin(1800, 50 * (fm_os_seconds() - r->ticked)));
    return r->products ? (int64_t)fmax(16, fmin(64.0 * (double)last, seconds / each)) : last;
}

static bool has_stopped_early(const test_run *test)
{
    return test->iterations && test->state.iteration >= test->iterations;
}

static fm_status advance(runner *r, int64_t most)
{
    test_run *test = r->test;
    fm_device *device = test->run->device;
    if (test->iterations)
        most = FM_MIN(most, test->iterations - test->state.iteration);
    r->products = 0;
    r->started = r->ticked = fm_os_seconds();
    fm_status status = fm_device_enter(device);
    if (status == FM_OK)
        status = fm_device_leave(device, fm_test_advance(&r->on_device, most));
    return status == FM_OK ? FM_OK
                           : FM_FAIL(&test->run->error, status, "%s", fm_last_error(device));
}

static fm_status loop(runner *r)
{
    test_run *test = r->test;
    for (int64_t most = 100; !fm_test_is_done(&r->on_device) && !has_stopped_early(test);
         most = next_segment(r, most)) {
        if (fm_process_should_stop())
            return FM_FAIL(&test->run->error, FM_E_CANCELLED,
                           "stopped at %s; the same command goes on from there",
                           position_of(&test->state).text);
        FM_TRY(advance(r, most));
        if (fm_test_is_done(&r->on_device))
            test->state.finished = time(NULL);
        if (test->settings->checkpoints || test->state.finished || has_stopped_early(test) ||
            fm_process_should_stop())
            FM_TRY(save(test));
        if (test->between_segments)
            FM_TRY(test->between_segments(test->user));
    }
    return FM_OK;
}

static fm_status run_on_device(runner *r)
{
    test_run *test = r->test;
    cli *run = test->run;
    fm_test_request asked = test->state.asked;
    int64_t products = test->iterations       ? test->iterations
                       : asked.kind == FM_PM1 ? (int64_t)(asked.b1 + asked.b2 / 16)
                                              : asked.p;
    FM_TRY(cli_from_device(run, fm_device_enter(run->device)));
    r->on_device = (fm_test){ run->device, &test->state, r, tick, tell };
    fm_status status = fm_test_start(&r->on_device, test->length, products - test->state.iteration);
    status = cli_from_device(run, fm_device_leave(run->device, status));
    run->progress.last_shown = fm_os_seconds();
    if (status == FM_OK)
        status = loop(r);
    if (fm_device_enter(run->device) == FM_OK) {
        fm_test_free(&r->on_device);
        fm_device_leave(run->device, FM_OK);
    }
    return status;
}

static fm_status check_gcd(test_run *test)
{
    const fm_test_state *state = &test->state;
    if (state->asked.kind != FM_PM1 || mpz_popcount(state->product) < state->asked.p)
        return FM_OK;
    test_run_forget(test);
    return FM_FAIL(
        &test->run->error, FM_E_RANGE,
        "the gcd is M%" PRIu32
        " itself: it is prime, or these bounds find all its factors at once. Try lower ones",
        state->asked.p);
}

fm_status test_run_compute(test_run *test)
{
    bool resumed = false;
    test->saves = true;
    FM_TRY(resume_from(test, test->path, &resumed));
    test->path_is_sound = resumed;
    if (!resumed)
        FM_TRY(resume_from(test, test->older_path, &resumed));
    fm_test_state *state = &test->state;
    if (state->has_gcd && mpz_cmp_ui(state->product, 1) == 0 &&
        state->asked.b2 > FM_MAX(state->asked.b1, state->reached)) {
        state->reached = FM_MAX(state->asked.b1, state->reached); /* B2 has been raised */
        state->has_gcd = false;
        state->finished = 0;
    }
    if (state->finished)
        return check_gcd(test);
    if (!test->run->device)
        FM_TRY(cli_open(test->run, false));
    runner *r = calloc(1, sizeof *r);
    if (!r)
        return FM_OUT_OF_MEMORY(&test->run->error);
    r->test = test;
    fm_status status = run_on_device(r);
    free(r);
    return status == FM_OK ? check_gcd(test) : status;
}

fm_status test_run_record(const test_run *test, const char *aid)
{
    return fm_record_test(&test->state, test->settings, aid, tf_waiter(test->run),
                          &test->run->error);
}

/* The older first, or a kill in between would have the end done and recorded again. */
void test_run_forget(const test_run *test)
{
    fm_os_remove(test->older_path);
    fm_os_remove(test->path);
}

json_t *test_run_report(const test_run *test)
{
    const fm_test_state *state = &test->state;
    fm_test_request asked = state->asked;
    json_t *report = json_pack("{sI ss sI si si}", "exponent", (json_int_t)asked.p, "test",
                               fm_test_names[asked.kind], "iteration", (json_int_t)state->iteration,
                               "fft_length", state->length, "errors", state->errors);
    if (asked.kind == FM_PM1) {
        json_t *factors = fm_pm1_factors_json(state);
        const char *factor = json_string_value(json_array_get(factors, 0));
        uint64_t b2 = FM_MAX(asked.b1, state->reached);
        cli_print(test->run, "M%" PRIu32 " has %s%s, with B1 = %" PRIu64 " and B2 = %" PRIu64 "\n",
                  asked.p, factor ? "the factor " : "no factor found", factor ? factor : "",
                  asked.b1, b2);
        json_object_update_new(report, json_pack("{sI sI so}", "b1", (json_int_t)asked.b1, "b2",
                                                 (json_int_t)b2, "factors", factors));
        return report;
    }
    char res64[17];
    fm_test_residue_text(state, 16, res64);
    bool is_prime = state->finished && fm_test_says_prime(state);
    json_object_update_new(report, json_pack("{ss ss*}", "res64", res64, "status",
                                             !state->finished ? NULL
                                             : is_prime       ? "P"
                                                              : "C"));
    if (state->finished)
        cli_print(test->run, "M%" PRIu32 " is %s; res64 %s\n", asked.p,
                  !is_prime             ? "composite"
                  : asked.kind == FM_LL ? "prime"
                                        : "a probable prime",
                  res64);
    else
        cli_print(test->run, "M%" PRIu32 " at iteration %" PRId64 ": res64 %s\n", asked.p,
                  state->iteration, res64);
    return report;
}
