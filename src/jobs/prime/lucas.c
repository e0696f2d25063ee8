/* A segment of Lucas and Lehmer's test, with its checks. */
#include "jobs/prime/test.h"

static bool is_plus_or_minus(const fm_test *test, const mpz_t number, uint32_t power_of_two,
                             mpz_t scratch)
{
    mpz_sub(scratch, test->mersenne, number);
    mpz_srcptr smaller = mpz_cmp(scratch, number) < 0 ? scratch : number;
    return mpz_popcount(smaller) == 1 && mpz_scan1(smaller, 0) == power_of_two;
}

/* The Jacobi symbol of s - 2 is -1 at every step, and a fault makes it 1 half of the time. It is 0
 * where some small factor divides an earlier s.
 *
 * A zeroed state goes on as -2, 2, 2, and a zero could pass for a prime. So the last step is a
 * segment of its own, and may give 0 only from a root of 2. */
static fm_verdict judge_ll(const fm_test *test, mpz_t scratch)
{
    uint32_t p = test->state->asked.p;
    bool is_last = test->iteration == test->squarings;
    if (mpz_sgn(test->result) == 0)
        return is_last && (p == 3 || is_plus_or_minus(test, test->state->x, p / 2 + 1, scratch))
                   ? FM_SOUND
                   : FM_WRONG;
    if (is_plus_or_minus(test, test->result, 1, scratch))
        return FM_WRONG;
    mpz_sub_ui(scratch, test->result, 2);
    int symbol = mpz_jacobi(scratch, test->mersenne);
    return symbol > 0 ? FM_WRONG : symbol == 0 || is_last ? FM_DOUBTFUL : FM_SOUND;
}

fm_status fm_ll_segment(fm_test *test, int64_t most, fm_verdict *verdict)
{
    fm_modulus *m = &test->modulus;
    int64_t end = FM_MIN(test->iteration + most, test->squarings - 1);
    FM_TRY(fm_residue_write(m, &test->x, test->state->x));
    do {
        FM_TRY(fm_square(m, &test->x, false, -2));
        test->iteration++;
    } while (!fm_test_tick(test) && test->iteration < end);
    FM_TRY(fm_residue_read(m, &test->x, test->result));

    mpz_t scratch;
    mpz_init(scratch);
    *verdict = judge_ll(test, scratch);
    mpz_clear(scratch);
    return FM_OK;
}
