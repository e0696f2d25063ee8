/* The commands prp, ll and pm1. */
#include <stdlib.h>
#include <strings.h>

#include "app/gimps/number.h"
#include "app/prime/run.h"
#include "jobs/tf/unstable.h"

#define FFT_HELP                                                                                 \
    "  --fft WORDS      the transform's length, as in 5M or 4608, in place of the fastest safe " \
    "one\n\n"
#define ITERATIONS_HELP \
    "  --iterations N   stop there, with the residue so far; P may then be any odd number\n"
#define RESUME_HELP \
    "It saves its progress in this folder, and adds its result to results.json.txt.\n\n"

static const char prp_help[] =
    "usage: fragmill prp P\n\n"
    "Tests whether 2^P-1 is a probable prime to base 3. Gerbicz's check catches any "
    "fault.\n" RESUME_HELP ITERATIONS_HELP FFT_HELP "Example:\n  fragmill prp 1279\n";

static const char ll_help[] =
    "usage: fragmill ll P\n\n"
    "Proves 2^P-1 prime or composite, by Lucas and Lehmer's test. Its check catches only about "
    "half\n"
    "of the faults that round-off does not show, so try prp first.\n" RESUME_HELP ITERATIONS_HELP
        FFT_HELP "Example:\n  fragmill ll 1279\n";

static const char pm1_help[] =
    "usage: fragmill pm1 P --b1 B1 [--b2 B2]\n\n"
    "Looks for a factor 2kP+1 of 2^P-1 whose k has only small factors, by Pollard's "
    "P-1.\n"
    "Both stages are checked for faults, the second by doing it twice.\n" RESUME_HELP

    "  --b1 B1          k may have any prime powers up to this\n"
    "  --b2 B2          and one prime more, up to this\n" FFT_HELP
    "Example:\n  fragmill pm1 67 --b1 1000 --b2 3000\n";

static fm_status parse_length(const char *text, int *length)
{
    if (!text)
        return FM_OK;
    char *end;
    double words = strtod(text, &end);
    words *= strcasecmp(end, "M") == 0 ? 1 << 20 : strcasecmp(end, "K") == 0 ? 1 << 10 : !*end;
    if (!(words >= 1 && words <= 1 << 30) || words != (int)words)
        return FM_FAIL(FM_E_ARGUMENT,
                       "--fft takes a number of words, such as 4608, 512K or 5M, not '%s'", text);
    *length = (int)words;
    return FM_OK;
}

static fm_status parse_exponent(cli *run, const test_run *test, fm_test_request *asked)
{
    uint64_t p = 0;
    const char *word = run->arguments[0], *rest = fm_parse_u64(word + (*word == 'M'), &p);
    if (!rest || *rest)
        return FM_FAIL(FM_E_ARGUMENT, "'%s' is not a whole number", word);
    asked->p = (uint32_t)p;
    bool stops_early = test->iterations && p == asked->p && p % 2 == 1 &&
                       test->iterations < fm_test_squarings(*asked);
    return stops_early ? FM_OK : fm_check_exponent(p);
}

static fm_status parse(cli *run, test_run *test, fm_test_request *asked)
{
    const char *fft = NULL, *iterations = NULL, *b1 = NULL, *b2 = NULL;
    const cli_option of_pm1[] = {
        { "fft", .value = &fft }, { "b1", .value = &b1 }, { "b2", .value = &b2 }, { 0 }
    };
    const cli_option of_tests[] = { { "fft", .value = &fft },
                                    { "iterations", .value = &iterations },
                                    { 0 } };
    FM_TRY(cli_parse(run, asked->kind == FM_PM1 ? of_pm1 : of_tests));
    if (run->argument_count != 1 || (asked->kind == FM_PM1 && !b1))
        return FM_FAIL(FM_E_ARGUMENT, "%s takes an exponent%s", run->command->name,
                       asked->kind == FM_PM1 ? " and --b1" : "");
    int64_t first = 0, second = 0;
    FM_TRY(parse_length(fft, &test->length));
    FM_TRY(cli_whole("--iterations", iterations, 1, UINT32_MAX, &test->iterations));
    FM_TRY(cli_whole("--b1", b1, 2, FM_LARGEST_B1, &first));
    FM_TRY(cli_whole("--b2", b2, first, FM_LARGEST_B2, &second));
    asked->b1 = (uint64_t)first;
    asked->b2 = (uint64_t)FM_MAX(first, second);
    return parse_exponent(run, test, asked);
}

static fm_status compute_and_report(test_run *test)
{
    if (test->state.asked.kind == FM_PM1) /* also after a failure */
        json_object_set_new(test->run->report, "factors", json_array());
    FM_TRY(test_run_compute(test));
    if (test->state.finished)
        FM_TRY(test_run_record(test, ""));
    json_object_update_new(test->run->report, test_run_report(test));
    if (test->state.finished)
        test_run_forget(test);
    return FM_OK;
}

extern const cli_command cli_prime[]; /* in the order of fm_prime_kind */

static fm_status run_test(cli *run)
{
    fm_tf_settings settings;
    test_run test = { run, &settings };
    fm_test_request asked = { (fm_prime_kind)(run->command - cli_prime) };
    FM_TRY(parse(run, &test, &asked));
    FM_TRY(fm_load_mfaktc_ini(&settings));
    FM_TRY(test_run_claim(&test, asked));
    fm_status status = compute_and_report(&test);
    test_run_release(&test);
    return status;
}

const cli_command cli_prime[] = {
    { "prp", "test whether 2^P-1 is a probable prime", prp_help, run_test, &fm_squaring_job,
      .bench = fm_bench_prp },
    { "ll", "prove 2^P-1 prime or composite", ll_help, run_test, &fm_squaring_job },
    { "pm1", "look for a factor of 2^P-1 by P-1", pm1_help, run_test, &fm_squaring_job },
    { 0 }
};
