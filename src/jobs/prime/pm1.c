/* Pollard's P-1: a factor q divides 3^E - 1 whenever q - 1 divides E. */
#include <math.h>

#include "jobs/prime/test.h"
#include "jobs/tf/unstable.h"

/* A prime's k-th power is within B1 if the prime is within the k-th root. */
void fm_pm1_exponent(mpz_t exponent, uint32_t p, uint64_t b1)
{
    mpz_t factor;
    mpz_init(factor);
    mpz_set_ui(exponent, p);
    mpz_mul_2exp(exponent, exponent, 1);
    for (unsigned long power = 1; b1 >> power; power++) {
        fm_mpz_set_u64(factor, b1);
        mpz_root(factor, factor, power);
        mpz_primorial_ui(factor, mpz_get_ui(factor));
        mpz_mul(exponent, exponent, factor);
    }
    mpz_clear(factor);
}

void fm_baby_steps_free(fm_test *test)
{
    for (int i = 0; i < test->steps.count; i++)
        fm_texture_free(test->device, &test->steps.babies[i]);
    fm_texture_free(test->device, &test->steps.step);
    test->steps.stride = test->steps.count = 0;
}

/* A longer stride needs fewer giant steps, but more babies to make and to keep. */
static int choose_stride(const fm_test *test)
{
    static const struct {
        int stride, babies;
        uint64_t largest_prime;
    } choices[] = { { 2310, FM_MOST_BABIES, 11 }, { 210, 48, 7 }, { 30, 8, 5 }, { 6, 2, 3 } };
    fm_test_request asked = test->state->asked;
    double room = fm_texture_room(test->device);
    for (size_t i = 0; i < FM_COUNT(choices); i++)
        if (choices[i].largest_prime <= asked.b1 &&
            8.0 * test->modulus.length * (choices[i].babies + 3) < room / 2 &&
            (double)(asked.b2 - asked.b1) > choices[i].stride * (choices[i].stride / 20.0))
            return choices[i].stride;
    return 2;
}

/* other = x^power, with the spectrum of x at hand. */
static fm_status raise_x(fm_test *test, uint64_t power)
{
    fm_modulus *m = &test->modulus;
    int bit = 63;
    while (!(power >> bit))
        bit--;
    FM_TRY(fm_residue_write(m, &test->other, test->state->x));
    while (bit-- > 0) {
        FM_TRY(fm_square(m, &test->other, false, 0));
        if (power >> bit & 1)
            FM_TRY(fm_multiply(m, &test->other, &test->steps.babies[0], NULL));
    }
    return FM_OK;
}

static fm_status make_baby_steps(fm_test *test)
{
    fm_modulus *m = &test->modulus;
    fm_baby_steps *steps = &test->steps;
    steps->stride = choose_stride(test);
    FM_TRY(raise_x(test, 1));
    FM_TRY(fm_square(m, &test->other, false, 0));
    FM_TRY(fm_spectrum_of(m, &test->other, &test->spectrum));
    FM_TRY(raise_x(test, 1));
    for (int j = 1; j < steps->stride; j += 2) {
        bool shares_a_factor = false;
        for (int odd = 3; odd <= 11; odd += 2)
            shares_a_factor |= steps->stride % odd == 0 && j % odd == 0;
        steps->index_of[j] = (int16_t)steps->count;
        if (!shares_a_factor)
            FM_TRY(fm_spectrum_of(m, &test->other, &steps->babies[steps->count++]));
        FM_TRY(fm_multiply(m, &test->other, &test->spectrum, NULL));
    }
    FM_TRY(raise_x(test, (uint64_t)steps->stride));
    return fm_spectrum_of(m, &test->other, &steps->step);
}

/* A fault in these tables would come out the same twice. But their product must be x to the sum of
 * their exponents. */
static fm_status check_baby_steps(fm_test *test, bool *are_sound)
{
    fm_modulus *m = &test->modulus;
    const fm_baby_steps *steps = &test->steps;
    uint64_t stride = (uint64_t)steps->stride;
    /* With each j, stride - j is there too. The product starts as x, and takes in x^stride. */
    FM_TRY(raise_x(test, 1 + stride + (uint64_t)steps->count * stride / 2));
    FM_TRY(fm_residue_write(m, &test->x, test->state->x));
    FM_TRY(fm_multiply(m, &test->x, &steps->step, NULL));
    for (int i = 0; i < steps->count; i++)
        FM_TRY(fm_multiply(m, &test->x, &steps->babies[i], NULL));

    mpz_t power, product;
    mpz_inits(power, product, NULL);
    fm_status status = fm_residue_read(m, &test->other, power);
    if (status == FM_OK)
        status = fm_residue_read(m, &test->x, product);
    *are_sound = mpz_sgn(power) != 0 && mpz_cmp(power, product) == 0;
    mpz_clears(power, product, NULL);
    return status;
}

static uint64_t next_prime(mpz_t scratch, uint64_t after)
{
    fm_mpz_set_u64(scratch, after);
    mpz_nextprime(scratch, scratch);
    return fm_mpz_get_u64(scratch);
}

/* For a prime r = giant - j, x^giant - x^j is x^r - 1 times a power of x, which no gcd sees.
 * Spectra subtract as their numbers do, so each prime costs one product. No identity ties those
 * products together, so every segment is in doubt until it has been repeated. */
fm_status fm_pm1_second_stage(fm_test *test, int64_t most, fm_verdict *verdict)
{
    fm_modulus *m = &test->modulus;
    const fm_baby_steps *steps = &test->steps;
    if (!steps->stride)
        FM_TRY(make_baby_steps(test));
    uint64_t b2 = test->state->asked.b2, stride = (uint64_t)steps->stride;
    uint64_t prime = next_prime(test->result, test->reached), giant = FM_ROUND_UP(prime, stride);
    FM_TRY(raise_x(test, giant));
    FM_TRY(fm_spectrum_of(m, &test->other, &test->spectrum));
    FM_TRY(fm_residue_write(m, &test->x, test->state->product));
    for (bool stop = false; prime <= b2 && most > 0 && !stop; most--) {
        for (; giant < prime; giant += stride) {
            FM_TRY(fm_multiply(m, &test->other, &steps->step, NULL));
            FM_TRY(fm_spectrum_of(m, &test->other, &test->spectrum));
        }
        FM_TRY(fm_multiply(m, &test->x, &test->spectrum,
                           &steps->babies[steps->index_of[giant - prime]]));
        test->reached = prime;
        prime = next_prime(test->result, prime);
        stop = fm_test_tick(test);
    }
    test->reached = prime > b2 ? b2 : test->reached;
    FM_TRY(fm_residue_read(m, &test->x, test->result));
    bool are_sound = true;
    if (test->repeats_to)
        FM_TRY(check_baby_steps(test, &are_sound));
    *verdict = are_sound ? FM_DOUBTFUL : FM_WRONG;
    return FM_OK;
}
