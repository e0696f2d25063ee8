/* P-1 finds all the factors within its bounds at once, as their product. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "jobs/prime/unstable.h"

fm_status fm_check_gcd(const fm_test_state *state)
{
    if (!state->has_gcd || mpz_popcount(state->product) < state->asked.p)
        return FM_OK;
    return FM_FAIL(
        FM_E_RANGE,
        "the gcd is M%" PRIu32
        " itself: it is prime, or these bounds find all its factors at once. Try lower ones",
        state->asked.p);
}

/* Pollard's rho, with Brent's search for the cycle. Mod a factor 2kp + 1, x^2p takes only k values,
 * so the cycle closes after about the root of k steps. */
static bool find_part(mpz_t part, const mpz_t whole, uint32_t p, unsigned long addend)
{
    enum {
        MOST_STEPS = 1 << 16
    };
    mpz_t x, mark;
    mpz_init_set_ui(x, 3);
    mpz_init(mark);
    mpz_set_ui(part, 1);
    for (int step = 1; step < MOST_STEPS && mpz_cmp_ui(part, 1) == 0; step++) {
        if ((step & (step - 1)) == 0)
            mpz_set(mark, x);
        mpz_mul(x, x, x);
        mpz_powm_ui(x, x, p, whole);
        mpz_add_ui(x, x, addend);
        mpz_sub(part, x, mark);
        mpz_gcd(part, part, whole);
    }
    mpz_clears(x, mark, NULL);
    return mpz_cmp_ui(part, 1) != 0;
}

static int by_value(const void *one, const void *other)
{
    const char *a = ((const struct fm_divisor *)one)->digits,
               *b = ((const struct fm_divisor *)other)->digits;
    return strlen(a) == strlen(b) ? strcmp(a, b) : strlen(a) < strlen(b) ? -1 : 1;
}

/* Splits parts[index] into itself and parts[count], if it can. */
static bool split(mpz_t *parts, size_t index, size_t count, uint32_t p)
{
    for (unsigned long addend = 1; addend < 20 && find_part(parts[count], parts[index], p, addend);
         addend++) {
        if (mpz_cmp(parts[count], parts[index]) != 0) {
            mpz_divexact(parts[index], parts[index], parts[count]);
            return true;
        }
    }
    return false;
}

fm_status fm_split_gcd(const fm_test_state *state, fm_divisors *divisors)
{
    mpz_t parts[FM_COUNT(divisors->list)];
    for (size_t i = 0; i < FM_COUNT(parts); i++)
        mpz_init(parts[i]);
    mpz_set(parts[0], state->product);
    *divisors = (fm_divisors){ .count = mpz_cmp_ui(parts[0], 1) != 0 };
    bool has_memory = true;
    for (size_t i = 0; i < divisors->count; i++) {
        struct fm_divisor *each = &divisors->list[i];
        while (!(each->is_prime = mpz_probab_prime_p(parts[i], 40) != 0) &&
               divisors->count < FM_COUNT(parts) &&
               split(parts, i, divisors->count, state->asked.p))
            divisors->count++;
        each->digits = malloc(mpz_sizeinbase(parts[i], 10) + 2);
        has_memory &= each->digits && mpz_get_str(each->digits, 10, parts[i]);
    }
    for (size_t i = 0; i < FM_COUNT(parts); i++)
        mpz_clear(parts[i]);
    if (!has_memory) {
        fm_divisors_free(divisors);
        return FM_OUT_OF_MEMORY();
    }
    qsort(divisors->list, divisors->count, sizeof *divisors->list, by_value);
    return FM_OK;
}

void fm_divisors_free(fm_divisors *divisors)
{
    while (divisors->count > 0)
        free(divisors->list[--divisors->count].digits);
}
