/* The shaders against GMP, the sieve against division, and a device that goes wrong midway. */
#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#include "mersenne/tf_search.h"
#include "tests/support.h"

enum {
    CANDIDATES = 48,
    PIECES = 6
};
static uint64_t seed = 3;

static uint64_t random_below(uint64_t limit)
{
    uint64_t high = fm_random(&seed);
    return (high << 32 | fm_random(&seed)) % limit;
}

static void read_residues(fm_tf_kernel *kernel, mpz_t *residues, size_t count)
{
    for (int piece = PIECES - 1; piece >= 0; piece--) {
        assert_ok(kernel->device, fm_tf_show_piece(kernel, piece));
        for (size_t i = 0; i < count; i++) {
            mpz_mul_2exp(residues[i], residues[i], FM_TF_PIECE_BITS);
            mpz_add_ui(residues[i], residues[i], (unsigned long)kernel->results[i]);
        }
    }
}

static bool begin(fm_tf_kernel *kernel, fm_device *device, int variant, uint32_t p, int bits)
{
    fm_status status = fm_tf_kernel_begin(kernel, device, variant, p, bits);
    if (variant == FM_TF_WIDE && !device->caps.int64)
        return false;
    assert_ok(device, status);
    return true;
}

/* The first and last candidates lie at the two ends of what the level and an offset allow. */
static void check_level(fm_device *device, int variant, uint32_t p, int bits)
{
    fm_tf_range range;
    fm_tf_kernel kernel;
    if (fm_tf_bit_range(p, (uint64_t)bits - 1, (uint64_t)bits, &range, &device->error) != FM_OK ||
        range.first > range.last || !begin(&kernel, device, variant, p, bits))
        return;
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
    assert_ok(device, fm_tf_load(&kernel, &chunk, 0));
    read_residues(&kernel, residues, CANDIDATES);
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
}

static void whole_residues_match_gmp_at_every_bit_level(void **state)
{
    static const uint32_t exponents[] = { 3, 127, 100043, 100000007, 2147483647, 4294967291 };
    assert_ok(*state, fm_device_enter(*state));
    for (int variant = 0; variant < FM_TF_VARIANT_COUNT; variant++)
        for (int bits = 3; bits <= FM_HIGHEST_BIT; bits++)
            for (size_t i = 0; i < FM_COUNT(exponents); i++)
                check_level(*state, variant, exponents[i], bits);
    assert_ok(*state, fm_device_leave(*state, FM_OK));
}

/* One doubling step on the largest q that the limbs allow and the largest x, whose limbs are all
 * ones or nearly so. Their neighbours vary the multiples of q that get added. */
static void check_extremes(fm_tf_kernel *kernel, unsigned long less)
{
    mp_bitcnt_t bits = (mp_bitcnt_t)kernel->limbs * (mp_bitcnt_t)kernel->limb_bits;
    float offsets[1 + FM_TF_PADDING] = { 0 };
    mpz_t q, x, zero, got, expected;
    mpz_inits(q, x, zero, got, expected, NULL);
    mpz_setbit(q, FM_MIN(bits - 3, (mp_bitcnt_t)PIECES * FM_TF_PIECE_BITS));
    mpz_sub_ui(q, q, 1 + less / 4 * 2);
    mpz_mul_2exp(x, q, 1);
    mpz_sub_ui(x, x, 1 + less % 4);

    kernel->steps = 1;
    kernel->doublings[0] = 0.5F;
    assert_ok(kernel->device, fm_tf_load(kernel, &(fm_chunk){ 1, 1, offsets, 1 }, 0));
    assert_ok(kernel->device, fm_tf_set_numbers(kernel, q, zero, x));
    read_residues(kernel, &got, 1);
    assert_true(mpz_cmp(got, q) < 0);
    mpz_mul(expected, x, x);
    mpz_mul_2exp(expected, expected, 1);
    mpz_mul_2exp(got, got, bits);
    assert_true(mpz_congruent_p(got, expected, q));
    mpz_clears(q, x, zero, got, expected, NULL);
}

static void the_largest_operands_are_exact(void **state)
{
    fm_tf_kernel kernel;
    assert_ok(*state, fm_device_enter(*state));
    for (int variant = 0; variant < FM_TF_VARIANT_COUNT; variant++) {
        for (int bits = 6; bits <= FM_HIGHEST_BIT + 1 && begin(&kernel, *state, variant, 3, bits);
             bits += 9) {
            for (unsigned long less = 0; less < 16; less++)
                check_extremes(&kernel, less);
            fm_tf_kernel_end(&kernel);
        }
    }
    assert_ok(*state, fm_device_leave(*state, FM_OK));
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
        fm_error error;
        assert_ok(NULL, fm_tf_bit_range(100000007, (uint64_t)credits[i][0],
                                        (uint64_t)credits[i][0] + 1, &range, &error));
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
static PFNGLUNIFORM1IPROC real_integer;
static PFNGLUNIFORM2FVPROC real_pair;
static PFNGLSCISSORPROC real_scissor;

static void GLAPIENTRY faulty_integer(GLint location, GLint value)
{
    real_integer(location, value - (fault == MISCOUNTS && value > 4));
}

static void GLAPIENTRY faulty_pair(GLint location, GLsizei count, const GLfloat *value)
{
    bool is_wanted = value[0] == 1 && value[1] > 1;
    real_pair(location, count,
              fault == IGNORES_MATCHES && is_wanted ? (GLfloat[]){ -1, -1 } : value);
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
    *enough = false;
    fault = state->position.class >= 1000 ? coming_fault : SOUND;
    return FM_OK;
}

static void a_device_that_goes_wrong_is_caught_within_a_class(void **state)
{
    real_integer = epoxy_glUniform1i, epoxy_glUniform1i = faulty_integer;
    real_pair = epoxy_glUniform2fv, epoxy_glUniform2fv = faulty_pair;
    real_scissor = epoxy_glScissor, epoxy_glScissor = faulty_scissor;
    for (coming_fault = SOUND; coming_fault < FAULT_COUNT; coming_fault++) {
        fm_tf_state progress = { .range = { 100000007, (uint64_t)1 << 40,
                                            ((uint64_t)1 << 40) + 3000000 } };
        fm_tf_search search = { .state = &progress,
                                .after_chunk = break_down_midway,
                                .user = &progress };
        fault = SOUND;
        assert_status(*state, fm_tf_run(*state, &search),
                      coming_fault == SOUND ? FM_OK : FM_E_WRONG_ANSWER);
        if (coming_fault != SOUND) /* one sound class was already on the device */
            assert_in_range(progress.position.class, 1000, 1025);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(whole_residues_match_gmp_at_every_bit_level),
        device_test(the_largest_operands_are_exact),
        cmocka_unit_test(the_sieve_agrees_with_division),
        cmocka_unit_test(the_feed_gives_every_candidate_once),
        cmocka_unit_test(credit_matches_gimps),
        device_test(a_device_that_goes_wrong_is_caught_within_a_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
