/* The tuner's rules, on a pretend job whose verdicts and times are set here. */
#include <stdlib.h>
#include <string.h>

#include "device/tuner.h"
#include "tests/support.h"

enum {
    TOO_LARGE,
    WRONG,
    USUAL,
    FASTEST,
    SLOW,
    VARIANT_COUNT
};
static int timings[VARIANT_COUNT];
static fm_status fastest_verdict;

static const char *variant_name(int variant)
{
    return (const char *[]){ "too large", "wrong", "usual", "fastest", "slow" }[variant];
}

static fm_status check(fm_device *device, int variant)
{
    (void)device;
    return (fm_status[]){ FM_E_SHADER, FM_E_WRONG_ANSWER, FM_OK, fastest_verdict, FM_OK }[variant];
}

static fm_status time_rung(fm_device *device, int variant, int rung, double *seconds)
{
    (void)device;
    timings[variant]++;
    *seconds = (double[]){ 1e-9, 1e-9, 0.003, 0.002, 0.1 }[variant] * (1 << 3 * rung);
    return FM_OK;
}

static const fm_job job = { .name = "pretend",
                            .variant_count = VARIANT_COUNT,
                            .variant_name = variant_name,
                            .check = check,
                            .time = time_rung,
                            .rung_count = 5,
                            .first_rung_work = 1 };

enum {
    SMALL_JOB = 10,
    MIDDLING_JOB = 100,
    LONG_JOB = 10000
};

static int choose(const fm_device_desc *desc, double work, unsigned unsuited)
{
    fm_device *device;
    int variant = -1;
    memset(timings, 0, sizeof timings);
    assert_ok(fm_open(&device, desc));
    assert_ok(fm_choose_variant(device, &job, work, unsuited, &variant));
    fm_close(&device);
    return variant;
}

/* One story, since each step needs the cache as the last one left it. */
static void tunes_only_when_worthwhile_and_remembers(void **state)
{
    (void)state;
    assert_int_equal(choose(NULL, SMALL_JOB, 0), USUAL);
    assert_int_equal(timings[USUAL] + timings[FASTEST], 0);
    assert_int_equal(choose(NULL, MIDDLING_JOB, 0), USUAL);
    assert_int_equal(timings[FASTEST], 0);

    assert_int_equal(choose(NULL, LONG_JOB, 0), FASTEST);
    assert_int_equal(timings[TOO_LARGE] + timings[WRONG], 0);
    assert_true(timings[SLOW] > 0 && timings[SLOW] < timings[FASTEST]);

    assert_int_equal(choose(NULL, SMALL_JOB, 0), FASTEST);
    assert_int_equal(choose(NULL, LONG_JOB, 1U << FASTEST), USUAL);
    assert_int_equal(timings[USUAL] + timings[FASTEST], 0);

    assert_int_equal(choose(FM_DEVICE(.profile = FM_PROFILE_SM2), SMALL_JOB, 0), USUAL);
    assert_int_equal(choose(FM_DEVICE(.retune = 1), SMALL_JOB, 0), FASTEST);
    assert_true(timings[FASTEST] > 0);

    fastest_verdict = FM_E_WRONG_ANSWER;
    assert_int_equal(choose(NULL, SMALL_JOB, 0), USUAL);
}

int main(void)
{
    /* test_programs.py gives each program an empty XDG_CACHE_HOME. */
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        tunes_only_when_worthwhile_and_remembers) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
