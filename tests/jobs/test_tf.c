/* The shaders against GMP, the sieve against division, and a device that goes wrong midway. */
#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "jobs/tf/check.h"
#include "jobs/tf/feed.h"
#include "jobs/tf/unstable.h"
#include "tests/support.h"

enum {
    CANDIDATES = 48,
    LONGEST_RESIDUE = 108 /* bits */
};
static uint64_t seed = 3;

static uint64_t random_below(uint64_t limit)
{
    uint64_t high = fm_random(&seed);
    return (high << 32 | fm_random(&seed)) % limit;
}

static bool only_columns; /* or else only the other variants */

static bool begin(fm_tf_kernel *kernel, fm_device *device, int variant, uint32_t p, int bits)
{
    if (fm_tf_works_in_columns(variant) != only_columns ||
        (variant == FM_TF_WIDE && !device->caps.int64) ||
        (variant == FM_TF_HALVES && !device->caps.float_textures))
        return false;
    assert_ok(fm_tf_kernel_begin(kernel, device, variant, p, bits));
    return true;
}

/* The first and last candidates lie at the two ends of what the level and an offset allow. */
static bool check_level(fm_device *device, int variant, uint32_t p, int bits)
{
    fm_tf_range range;
    fm_tf_kernel kernel;
    if (fm_tf_bit_range(p, (uint64_t)bits - 1, (uint64_t)bits, &range) != FM_OK ||
        range.first > range.last || !begin(&kernel, device, variant, p, bits))
        return false;
    uint64_t span = FM_MIN((range.last - range.first) / FM_CLASSES, (1U << 24) - 1);
    float offsets[CANDIDATES + FM_TF_PADDING] = { (float)span };
    for (int i = 1; i < CANDIDATES; i++)
        offsets[i] = (float)random_below(span + 1);
    uint64_t slack = range.last - range.first - span * FM_CLASSES;
    fm_chunk chunk = { range.first + (bits % 2 ? slack : random_below(slack + 1)), 0, offsets,
                       CANDIDATES };

    mpz_t residues[CANDIDATES], q, product;
    mpz_inits(q, product, NULL);
    for (int i = 0; i < CANDIDATES; i++)
        mpz_init(residues[i]);
    assert_ok(fm_tf_load(&kernel, &chunk, 0));
    assert_ok(fm_tf_find_residues(&kernel, residues, CANDIDATES));
    for (int i = 0; i < CANDIDATES; i++) {
        fm_tf_candidate(q, p, chunk.first_k + (uint64_t)offsets[i] * FM_CLASSES);
        mpz_set_ui(product, 2);
        mpz_powm_ui(product, product, p, q);
        mpz_mul(product, product, residues[i]);
        mpz_mod(product, product, q);
        if (mpz_cmp_ui(product, 1) != 0 || mpz_cmp(residues[i], q) >= 0)
            fail_msg("%s: wrong residue for p = %u at %d bits", fm_tf_variant_name(variant), p,
                     bits);
        mpz_clear(residues[i]);
    }
    mpz_clears(q, product, NULL);
    fm_tf_kernel_end(&kernel);
    return true;
}

static void whole_residues_match_gmp_at_every_bit_level(void **state)
{
    static const uint32_t exponents[] = { 3, 127, 100043, 100000007, 2147483647, 4294967291 };
    assert_ok(fm_device_enter(*state));
    for (int bits = 3; bits <= FM_HIGHEST_BIT; bits++) {
        int checked = 0;
        for (int variant = 0; variant < FM_TF_VARIANT_COUNT; variant++)
            for (size_t i = 0; i < FM_COUNT(exponents); i++)
                /* In columns each takes hundreds of passes, so one is enough.
                 */
                if (!only_columns || checked == 0 || (size_t)bits % 6 == i)
                    checked += check_level(*state, variant, exponents[i], bits);
        assert_true(checked > 0);
    }
    assert_ok(fm_device_leave(*state, FM_OK));
}

/* One doubling step on q = (the largest that the limbs allow) - q_less and x = (its bound) -
 * x_less, whose limbs are all ones or nearly so. Returns how full the second limb of the added
 * multiple of q is.
 */
static double check_extremes(fm_tf_kernel *kernel, unsigned long q_less, unsigned long x_less)
{
    mp_bitcnt_t limb_bits = (mp_bitcnt_t)kernel->power.limb_bits;
    mp_bitcnt_t bits = (mp_bitcnt_t)kernel->power.limbs * limb_bits;
    float offsets[1 + FM_TF_PADDING] = { 0 };
    fm_chunk chunk = { 1, 1, offsets, 1 };
    mpz_t q, x, zero, got[4], square, multiple;
    mpz_inits(q, x, zero, got[0], got[1], got[2], got[3], square, multiple, NULL);
    mpz_setbit(q, (mp_bitcnt_t)FM_MIN(kernel->bits, LONGEST_RESIDUE));
    mpz_sub_ui(q, q, q_less);
    mpz_mul_2exp(x, q, only_columns ? 2 : 1);
    mpz_sub_ui(x, x, x_less);

    kernel->power.steps = 1;
    kernel->power.doublings = 1U << 31;
    assert_ok(fm_tf_load(kernel, &chunk, 0));
    fm_tf_set_numbers(kernel, q, zero, x);
    assert_ok(fm_tf_find_residues(kernel, got, 4));
    assert_true(mpz_cmp(*got, q) < 0);
    mpz_mul(square, x, x);
    mpz_mul_2exp(square, square, 1);
    mpz_mul_2exp(*got, *got, bits);
    assert_true(mpz_congruent_p(*got, square, q));

    /* Columns double at the end, and power.glsl at the start. */
    mpz_sub(multiple, *got, square);
    mpz_divexact(multiple, multiple, q);
    mpz_fdiv_q_2exp(multiple, multiple, only_columns);
    mpz_fdiv_r_2exp(multiple, multiple, 2 * limb_bits);
    double fullness = ldexp(mpz_get_d(multiple), -2 * kernel->power.limb_bits);
    mpz_clears(q, x, zero, got[0], got[1], got[2], got[3], square, multiple, NULL);
    return fullness;
}

/* Where q_less divides BASE - 1, the multiple's limbs repeat, so one x fills them all at once. */
static void the_largest_operands_are_exact(void **state)
{
    static const unsigned long repeating[] = { [FM_TF_WIDE] = 99,
                                               [FM_TF_FLOAT] = 73,
                                               [FM_TF_HALVES] = 127,
                                               [FM_TF_BYTES] = 31,
                                               [FM_TF_PAIRS] = 63 };
    fm_tf_kernel kernel;
    int checked = 0;
    assert_ok(fm_device_enter(*state));
    for (int variant = 0; variant < FM_TF_VARIANT_COUNT; variant++) {
        for (int bits = 6; bits <= FM_HIGHEST_BIT + 1 && begin(&kernel, *state, variant, 3, bits);
             bits += 9, checked++) {
            for (unsigned long less = 0; less < 16; less++)
                check_extremes(&kernel, 1 + less / 4 * 2, 1 + less % 4);
            double fullest = 0;
            bool is_short = kernel.power.limbs <= 2 || kernel.bits < 12;
            for (unsigned long less = 1; !is_short && less <= repeating[variant] / 2; less++)
                fullest = fmax(fullest, check_extremes(&kernel, repeating[variant], less));
            assert_true(is_short || fullest > (only_columns ? 0.85 : 0.95));
            fm_tf_kernel_end(&kernel);
        }
    }
    assert_true(checked >= 11);
    assert_ok(fm_device_leave(*state, FM_OK));
}

/* The table in glsl/tf/columns.glsl, worked out again from its formulas. */
static void columns_stay_within_their_bounds(void **state)
{
    fm_tf_kernel kernel;
    int checked = 0;
    assert_ok(fm_device_enter(*state));
    for (int variant = FM_TF_HALVES; variant < FM_TF_VARIANT_COUNT; variant++) {
        for (int bits = 3; bits <= FM_HIGHEST_BIT + 1 && begin(&kernel, *state, variant, 3, bits);
             bits++, checked++) {
            int base = 1 << kernel.power.limb_bits, thin = base, fat = base, column = 0;
            for (int round = 0; round < 99 && fat < 4096; round++) {
                column = kernel.columns.terms * thin * thin + fat + base - 1;
                fat = base - 1 + column / base;
                thin = base - 1 + (fat + base - 1) / base;
            }
            assert_in_range(column, 1, 1 << (variant == FM_TF_HALVES ? 17 : 16));
            assert_in_range(fat, 1, variant == FM_TF_HALVES ? 2048 : 255);
            assert_true(2 * fat < base * (base - 1) && 4 * thin < 5 * (base - 1));
            assert_true(kernel.bits >= bits && kernel.power.limbs <= FM_TF_MOST_LIMBS);
            fm_tf_kernel_end(&kernel);
        }
    }
    assert_true(checked >= 94);
    assert_ok(fm_device_leave(*state, FM_OK));
}

static bool has_small_factor(const fm_sieve *sieve, uint32_t p, uint64_t k)
{
    for (size_t i = 0; i < sieve->count; i++) {
        uint64_t r = sieve->primes[i].prime;
        if ((2 * (k % r) * p + 1) % r == 0)
            return true;
    }
    return false;
}

static void the_sieve_agrees_with_division(void **state)
{
    (void)state;
    static const struct {
        uint32_t p, span;
        uint64_t first_k;
        size_t primes; /* 168 below 1000, less 2 to 11, p, and factors of 2^p - 1 */
    } cases[] = { { 11, 700, 1, 161 },
                  { 101, 63, 5, 162 },
                  { 100000007, 300001, 123456789012345, 163 },
                  { 4294967291, 129, UINT64_MAX - (uint64_t)128 * FM_CLASSES, 163 } };
    for (size_t c = 0; c < FM_COUNT(cases); c++) {
        fm_sieve sieve;
        uint32_t scratch[200];
        fm_chunk chunk = { cases[c].first_k, cases[c].span, new_floats(cases[c].span, 0), 0 };
        assert_true(fm_sieve_create(&sieve, cases[c].p, 1000));
        assert_int_equal(sieve.count, cases[c].primes);
        fm_sieve_chunk(&sieve, &chunk, scratch);
        size_t survivors = 0;
        for (uint64_t i = 0; i < chunk.span; i++)
            if (!has_small_factor(&sieve, cases[c].p, chunk.first_k + i * FM_CLASSES))
                assert_true(survivors < chunk.count && chunk.offsets[survivors++] == (float)i);
        assert_int_equal(survivors, chunk.count);
        fm_sieve_free(&sieve);
        free(chunk.offsets);
    }
}

/* With no sieve primes, each k of a kept class must come exactly once, however the work is cut. */
static void the_feed_gives_every_candidate_once(void **state)
{
    (void)state;
    enum {
        LENGTH = 50000
    };
    static char seen[LENGTH];
    const fm_tf_range whole = { 100000007, UINT64_MAX - LENGTH + 1, UINT64_MAX };
    for (uint32_t share = 1; share <= 3; share++) {
        fm_tf_position at = { 0 };
        while (at.class < FM_CLASSES) {
            fm_feed *feed = fm_feed_start(fm_tf_share(whole, share, 3), at, 12, 3, 0);
            fm_chunk *chunk;
            for (int taken = 0; taken < 101 && (chunk = fm_feed_next(feed, &at)) != NULL; taken++)
                for (size_t i = 0; i < chunk->count; i++)
                    seen[chunk->first_k - whole.first + (uint64_t)chunk->offsets[i] * FM_CLASSES]++;
            fm_feed_stop(feed);
        }
    }
    for (uint64_t i = 0; i < LENGTH; i++) {
        uint64_t q = 2 * ((whole.first + i) % 9240) * whole.p + 1;
        assert_int_equal(seen[i], (q % 8 == 1 || q % 8 == 7) && q % 3 && q % 5 && q % 7 && q % 11);
    }
}

static void credit_matches_gimps(void **state)
{
    (void)state;
    static const double credits[][2] = {
        { 60, 0.0015359 }, { 64, 0.037364 }, { 70, 2.39128 }, { 75, 76.5208 }
    };
    for (size_t i = 0; i < FM_COUNT(credits); i++) {
        fm_tf_range range;
        assert_ok(fm_tf_bit_range(100000007, (uint64_t)credits[i][0], (uint64_t)credits[i][0] + 1,
                                  &range));
        assert_float_equal((fm_tf_ghz_days(range) / credits[i][1]), 1, 1e-4);
    }
}

static enum {
    SOUND,
    MISCOUNTS,
    SKIPS_A_COLUMN,
    IGNORES_MATCHES,
    FAULT_COUNT
} fault, coming_fault;
static PFNGLUNIFORM1IVPROC real_integer;
static PFNGLUNIFORM2FVPROC real_pair;
static PFNGLUNIFORM1FVPROC real_number;
static PFNGLSCISSORPROC real_scissor;

static void GLAPIENTRY faulty_integer(GLint location, GLsizei count, const GLint *values)
{
    real_integer(location, count,
                 fault == MISCOUNTS && count == 1 && *values > 4 ? &(GLint){ *values - 1 }
                                                                 : values);
}

static void GLAPIENTRY faulty_pair(GLint location, GLsizei count, const GLfloat *value)
{
    static const GLfloat wrong_limb[] = { 0, 2.5F / 32 };

    if (only_columns && fault == MISCOUNTS && value[0] == 0 && value[1] == 1.5F / 32)
        value = wrong_limb;
    real_pair(location, count, value);
}

static void GLAPIENTRY faulty_number(GLint location, GLsizei count, const GLfloat *value)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    bool is_ending = location == glGetUniformLocation((GLuint)program, "planted_ending");
    real_number(location, count, fault == IGNORES_MATCHES && is_ending ? &(GLfloat){ -1 } : value);
}

/* Of the two scissor calls for a chunk, the first is for clearing. */
static void GLAPIENTRY faulty_scissor(GLint x, GLint y, GLsizei width, GLsizei height)
{
    static int calls;
    real_scissor(x, y, width - (fault == SKIPS_A_COLUMN && width > 1 && calls++ % 2), height);
}

static fm_status break_down_midway(void *user, bool *enough)
{
    const fm_tf_state *state = user;
    *enough = state->position.class > 1100;
    fault = state->position.class >= 1000 ? coming_fault : SOUND;
    return FM_OK;
}

static void a_device_that_goes_wrong_is_caught_within_a_class(void **state)
{
    assert_ok(fm_pick_variant(*state, &fm_tf_job, &(int){ 0 })); /* libepoxy binds on first use */
    real_integer = epoxy_glUniform1iv, epoxy_glUniform1iv = faulty_integer;
    real_pair = epoxy_glUniform2fv, epoxy_glUniform2fv = faulty_pair;
    real_number = epoxy_glUniform1fv, epoxy_glUniform1fv = faulty_number;
    real_scissor = epoxy_glScissor, epoxy_glScissor = faulty_scissor;
    /* With columns it is the host that looks for matches. */
    for (coming_fault = SOUND; coming_fault < (only_columns ? IGNORES_MATCHES : FAULT_COUNT);
         coming_fault++) {
        fm_tf_state progress = { .range = { 100000007, (uint64_t)1 << 40,
                                            ((uint64_t)1 << 40) + 3000000 },
                                 .position.class = 950 };
        fm_tf_search search = { .state = &progress,
                                .after_chunk = break_down_midway,
                                .user = &progress };
        fault = SOUND;
        assert_status(fm_tf_search_on(*state, &search),
                      coming_fault == SOUND ? FM_OK : FM_E_WRONG_ANSWER);
        if (coming_fault != SOUND) /* one sound class was already on the device */
            assert_in_range(progress.position.class, 1000, 1025);
    }
}

int main(int argc, char **argv)
{
    only_columns = argc > 1 && strcmp(argv[1], "--columns") == 0;
    const struct CMUnitTest on_device[] = {
        device_test(whole_residues_match_gmp_at_every_bit_level),
        device_test(the_largest_operands_are_exact),
        device_test(a_device_that_goes_wrong_is_caught_within_a_class),
    };
    const struct CMUnitTest of_columns[] = { device_test(columns_stay_within_their_bounds) };
    const struct CMUnitTest on_host[] = {
        cmocka_unit_test(the_sieve_agrees_with_division),
        cmocka_unit_test(the_feed_gives_every_candidate_once),
        cmocka_unit_test(credit_matches_gimps),
    };
    return cmocka_run_group_tests(on_device, NULL, NULL) +
           (only_columns ? cmocka_run_group_tests(of_columns, NULL, NULL)
                         : cmocka_run_group_tests(on_host, NULL, NULL));
}
