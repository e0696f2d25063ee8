/* Raising 3 to a power, for PRP and for P-1's first stage, under the check of Gerbicz and Li.
 *
 * A block of L squarings turns x into x^(2^L) 3^e, where e is the next L bits of the exponent. Let
 * d be the product of x at the start of each block. One more block on d, with the sum of all e,
 * turns each of its factors into the next. So that times the first x must equal d times the last.
 */
#include <math.h>

#include "jobs/prime/test.h"

static bool triples_after(const fm_test *test, int64_t iteration)
{
    return mpz_tstbit(test->exponent, (mp_bitcnt_t)(test->squarings - iteration - 1));
}

static void sum_the_blocks(const fm_test *test, int64_t block, mpz_t sum)
{
    mpz_set_ui(sum, 0);
    for (int64_t place = 0; place < block; place++) {
        unsigned long ones = 0;
        for (int64_t i = test->state->iteration + place; i < test->iteration; i += block)
            ones += triples_after(test, i);
        mpz_mul_2exp(sum, sum, 1);
        mpz_add_ui(sum, sum, ones);
    }
}

/* x = d times the number. */
static fm_status multiply_by_d(fm_test *test, const mpz_t number)
{
    FM_TRY(fm_residue_write(&test->modulus, &test->x, number));
    FM_TRY(fm_spectrum_of(&test->modulus, &test->other, &test->spectrum));
    return fm_multiply(&test->modulus, &test->x, &test->spectrum, NULL);
}

static fm_status take_d_through_a_block(fm_test *test, int64_t block, const mpz_t sum,
                                        mpz_t scratch)
{
    /* What the sum has above L bits goes in first. */
    mpz_fdiv_q_2exp(scratch, sum, (mp_bitcnt_t)block);
    if (mpz_sgn(scratch)) {
        mpz_ui_pow_ui(scratch, 3, mpz_get_ui(scratch));
        mpz_mod(scratch, scratch, test->mersenne);
        FM_TRY(multiply_by_d(test, scratch));
        fm_texture_swap(&test->x, &test->other);
    }
    while (block-- > 0)
        FM_TRY(fm_square(&test->modulus, &test->other, mpz_tstbit(sum, (mp_bitcnt_t)block), 0));
    return FM_OK;
}

/* Both ends come from the host, so the check covers the transfers too. */
static fm_status find_both_sides(fm_test *test, int64_t block, const mpz_t sum, mpz_t sides[2])
{
    FM_TRY(multiply_by_d(test, test->result));
    FM_TRY(fm_residue_read(&test->modulus, &test->x, sides[0]));
    FM_TRY(take_d_through_a_block(test, block, sum, sides[1]));
    FM_TRY(multiply_by_d(test, test->state->x));
    return fm_residue_read(&test->modulus, &test->x, sides[1]);
}

static fm_status judge(fm_test *test, int64_t block, fm_verdict *verdict)
{
    mpz_t sum, sides[2];
    mpz_inits(sum, sides[0], sides[1], NULL);
    sum_the_blocks(test, block, sum);
    fm_status status = find_both_sides(test, block, sum, sides);
    *verdict = mpz_sgn(sides[0]) != 0 && mpz_cmp(sides[0], sides[1]) == 0 ? FM_SOUND : FM_WRONG;
    mpz_clears(sum, sides[0], sides[1], NULL);
    return status;
}

fm_status fm_power_segment(fm_test *test, int64_t most, fm_verdict *verdict)
{
    fm_modulus *m = &test->modulus;
    fm_texture *d = &test->other;
    int64_t block = (int64_t)sqrt((double)most); /* which makes the check cheapest */
    FM_TRY(fm_residue_write(m, &test->x, test->state->x));
    FM_TRY(fm_residue_write(m, d, test->state->x));
    for (int64_t left = most / block - 1;; left--) {
        bool stop = false;
        for (int64_t i = 0; i < block; i++) {
            FM_TRY(fm_square(m, &test->x, triples_after(test, test->iteration), 0));
            test->iteration++;
            stop |= fm_test_tick(test);
        }
        if (stop || left == 0)
            break;
        FM_TRY(fm_spectrum_of(m, &test->x, &test->spectrum));
        FM_TRY(fm_multiply(m, d, &test->spectrum, NULL));
    }
    FM_TRY(fm_residue_read(m, &test->x, test->result));
    return judge(test, block, verdict);
}
