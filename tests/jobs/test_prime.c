/* Arithmetic mod 2^p - 1 against GMP, and the tests' recovery from injected faults. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "jobs/prime/job.h"
#include "jobs/prime/lengths.h"
#include "jobs/prime/test.h"
#include "tests/support.h"

static int longest = 1024;

static void agree_with_gmp(fm_device *device, uint32_t p, int length)
{
    fm_modulus m;
    fm_squaring_figures figures;
    assert_ok(fm_modulus_start(&m, device, p, length));
    assert_ok(fm_modulus_check(&m));
    assert_ok(fm_time_squaring(&m, length < 100000 ? 10 : 1, &figures));
    assert_true(figures.round_off < 0.35);
    fm_modulus_free(&m);
}

static void the_largest_and_a_random_exponent_of_each_length(void **state)
{
    fm_device *device = *state;
    uint64_t seed = 8;
    assert_ok(fm_device_enter(device));
    uint32_t least = 3;
    for (int length = fm_next_length(device, 0); length <= longest;
         length = fm_next_length(device, length)) {
        uint32_t largest = ((uint32_t)(fm_safe_bits(length) * length) - 1) | 1;
        uint32_t random = (least + fm_random(&seed) % (largest - least + 1)) | 1;
        assert_int_equal(fm_next_safe_length(device, largest, 0, 0), length);
        agree_with_gmp(device, largest, length);
        agree_with_gmp(device, random, fm_next_safe_length(device, random, 0, 0));
        least = largest + 2;
    }
    for (uint32_t p = 3; p < 130; p += 2)
        agree_with_gmp(device, p, fm_next_safe_length(device, p, 0, 0));
    assert_ok(fm_device_leave(device, FM_OK));
}

static void the_largest_exponents(void **state)
{
    fm_device *device = *state;
    assert_ok(fm_device_enter(device));
    agree_with_gmp(device, 150000001, fm_next_safe_length(device, 150000001, 0, 0));
    assert_ok(fm_device_leave(device, FM_OK));
}

/* Its words are all as large as can be, so their sums are far past the usual. */
static void a_number_that_is_too_regular_is_right_or_refused(void **state)
{
    fm_device *device = *state;
    fm_modulus m;
    fm_texture x = { 0 };
    mpz_t number;
    mpz_init(number);
    assert_ok(fm_device_enter(device));
    assert_ok(fm_modulus_start(&m, device, 19 * 1024, 1024));
    for (mp_bitcnt_t bit = 18; bit < m.p; bit += 19)
        mpz_setbit(number, bit);
    assert_ok(fm_residue_write(&m, &x, number));
    assert_ok(fm_square(&m, &x, false, 0));
    assert_status(fm_residue_read(&m, &x, number), FM_E_INDEX);
    fm_texture_free(device, &x);
    fm_modulus_free(&m);
    mpz_clear(number);
    assert_ok(fm_device_leave(device, FM_OK));
}

typedef enum fault {
    FLIP_IN_A_FLOAT,
    FLIP_IN_THE_NUMBER, /* which leaves no round-off to show for it */
    ZERO
} fault;

typedef struct saboteur {
    fm_test test;
    fault what;
    int64_t at;
    int times, reports;
} saboteur;

/* For LL, a bit whose flip the Jacobi symbol sees, as it does half of them. */
static void flip_in_the_number(fm_test *test)
{
    mpz_t number, next;
    mpz_inits(number, next, NULL);
    assert_ok(fm_residue_read(&test->modulus, &test->x, number));
    for (mp_bitcnt_t bit = 100; mpz_sgn(next) == 0 || mpz_jacobi(next, test->mersenne) != 1;
         bit++) {
        mpz_combit(number, bit);
        mpz_mul(next, number, number);
        mpz_sub_ui(next, next, 4);
    }
    assert_ok(fm_residue_write(&test->modulus, &test->x, number));
    mpz_clears(number, next, NULL);
}

static bool sabotage(void *user, fm_test_progress progress)
{
    (void)progress;
    saboteur *s = user;
    fm_test *test = &s->test;
    if (test->iteration != s->at || s->times == 0)
        return false;
    s->times--;
    uint32_t texel[4];
    const fm_rect one = { 1, 1, 1, 1 };
    if (s->what == ZERO) {
        assert_ok(fm_texture_clear(test->device, &test->x));
    } else if (s->what == FLIP_IN_THE_NUMBER) {
        flip_in_the_number(test);
    } else {
        assert_ok(fm_texture_read(test->device, &test->x, one, texel, 1));
        texel[1] ^= 1U << 9;
        assert_ok(fm_texture_write(test->device, &test->x, one, texel, 1));
    }
    return false;
}

static void count_report(void *user, fm_log_level level, const char *news)
{
    (void)level;
    (void)news;
    ((saboteur *)user)->reports++;
}

static fm_status run_with(fm_device *device, fm_prime_kind kind, fault what, int64_t at, int times)
{
    enum {
        P = 523,
        B1 = 400
    };
    fm_test_state state;
    saboteur *s = calloc(1, sizeof *s);
    if (!s)
        abort();
    fm_test_state_init(&state, (fm_test_request){ kind, P, B1, B1 });
    *s = (saboteur){ { device, &state, sabotage, s }, what, at, times };
    fm_set_log(count_report, s);
    assert_ok(fm_device_enter(device));
    fm_status status = fm_test_start(&s->test, 0, P);
    while (status == FM_OK && !fm_test_is_done(&s->test))
        status = fm_test_advance(&s->test, 200);

    mpz_t expected;
    mpz_init_set_ui(expected, kind == FM_LL ? 4 : 3);
    for (int64_t i = 0; i < state.iteration; i++) {
        mpz_mul(expected, expected, expected);
        mpz_sub_ui(expected, expected, kind == FM_LL ? 2 : 0);
        mpz_mod(expected, expected, s->test.mersenne);
    }
    if (kind == FM_PM1) {
        mpz_fdiv_q_2exp(s->test.exponent, s->test.exponent,
                        (mp_bitcnt_t)(s->test.squarings - state.iteration));
        mpz_set_ui(expected, 3);
        mpz_powm(expected, expected, s->test.exponent, s->test.mersenne);
    }
    assert_true(mpz_cmp(expected, state.x) == 0);
    assert_true(s->reports > 0);
    mpz_clear(expected);
    fm_test_free(&s->test);
    fm_test_state_clear(&state);
    fm_set_log(NULL, NULL);
    free(s);
    return fm_device_leave(device, status);
}

static void a_fault_is_undone(void **state)
{
    for (fm_prime_kind kind = FM_PRP; kind <= FM_PM1; kind++)
        for (fault what = FLIP_IN_A_FLOAT; what <= ZERO; what++)
            assert_ok(run_with(*state, kind, what, 250, 1));
}

static void so_is_one_on_the_last_step(void **state)
{
    assert_ok(run_with(*state, FM_PRP, FLIP_IN_THE_NUMBER, 523, 1));
    assert_ok(run_with(*state, FM_PRP, ZERO, 523, 1));
    for (int at = 518; at <= 521; at++)
        assert_ok(run_with(*state, FM_LL, ZERO, at, 1));
}

static void a_fault_that_keeps_coming_ends_the_run(void **state)
{
    assert_status(run_with(*state, FM_PRP, FLIP_IN_THE_NUMBER, 250, 99), FM_E_WRONG_ANSWER);
    assert_status(run_with(*state, FM_PM1, FLIP_IN_THE_NUMBER, 250, 99), FM_E_WRONG_ANSWER);
    assert_status(run_with(*state, FM_LL, ZERO, 250, 99), FM_E_WRONG_ANSWER);
    assert_status(run_with(*state, FM_LL, ZERO, 521, 99), FM_E_WRONG_ANSWER);
}

/* One fault, after the n-th product of P-1's second stage. None leaves any round-off. */
typedef struct late_saboteur {
    fm_test test;
    enum {
        IN_THE_PRODUCT,
        IN_THE_GIANT_STEP,
        IN_A_TABLE,
        PLACE_COUNT
    } place;
    int countdown, reports;
} late_saboteur;

static bool sabotage_stage_2(void *user, fm_test_progress progress)
{
    late_saboteur *s = user;
    fm_test *test = &s->test;
    (void)progress;
    if (!test->reached || --s->countdown != 0)
        return false;
    if (s->place == IN_A_TABLE)
        assert_ok(fm_spectrum_of(&test->modulus, &test->x, &test->steps.babies[1]));
    else
        assert_ok(fm_square(&test->modulus, s->place == IN_THE_PRODUCT ? &test->x : &test->other,
                            false, 1));
    return false;
}

static void count_warning(void *user, fm_log_level level, const char *news)
{
    (void)news;
    *(int *)user += level == FM_LOG_WARNING;
}

/* 193707721 = 2 x 67 x (2^2 3^3 5 2677) + 1. There are 394 primes from 30 to 2800. */
static void the_second_stage_keeps_its_factor_through_a_fault(void **state)
{
    static const int moments[] = { 1, 200, 390, 394 + 200 };
    static late_saboteur s;
    assert_ok(fm_device_enter(*state));
    for (size_t trial = 0; trial < PLACE_COUNT * FM_COUNT(moments); trial++) {
        fm_test_state progress;
        fm_test_state_init(&progress, (fm_test_request){ FM_PM1, 67, 30, 2800 });
        s = (late_saboteur){ { *state, &progress, sabotage_stage_2, &s },
                             trial % PLACE_COUNT,
                             moments[trial / PLACE_COUNT] };
        fm_set_log(count_warning, &s.reports);
        assert_ok(fm_test_start(&s.test, 0, 1));
        while (!fm_test_is_done(&s.test))
            assert_ok(fm_test_advance(&s.test, 1000));
        assert_int_equal(mpz_get_ui(progress.product), 193707721);
        assert_true(s.countdown < 0);
        assert_true(s.reports == 1 ||
                    (s.place == IN_THE_GIANT_STEP && moments[trial / PLACE_COUNT] == 390));
        fm_test_free(&s.test);
        fm_test_state_clear(&progress);
    }
    fm_set_log(NULL, NULL);
    assert_ok(fm_device_leave(*state, FM_OK));
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest tests[] = {
        device_test(the_largest_and_a_random_exponent_of_each_length),
        device_test(a_number_that_is_too_regular_is_right_or_refused),
        device_test(the_second_stage_keeps_its_factor_through_a_fault),
        device_test(a_fault_is_undone),
        device_test(so_is_one_on_the_last_step),
        device_test(a_fault_that_keeps_coming_ends_the_run)
    };
    const struct CMUnitTest full_size[] = { device_test(
                                                the_largest_and_a_random_exponent_of_each_length),
                                            device_test(the_largest_exponents) };
    longest = argc > 1 ? 1 << 18 : longest;
    return argc > 1 ? cmocka_run_group_tests(full_size, NULL, NULL)
                    : cmocka_run_group_tests(tests, NULL, NULL);
}
