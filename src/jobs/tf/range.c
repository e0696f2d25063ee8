/* The arithmetic of ranges, classes and candidates. */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "jobs/tf/unstable.h"

void fm_mpz_set_u64(mpz_t number, uint64_t value)
{
    mpz_import(number, 1, 1, sizeof value, 0, 0, &value);
}

uint64_t fm_mpz_get_u64(const mpz_t number)
{
    uint64_t value = 0;
    for (int limb = 0; limb * GMP_NUMB_BITS < 64; limb++)
        value |= (uint64_t)mpz_getlimbn(number, limb) << limb * GMP_NUMB_BITS;
    return value;
}

bool fm_factors_add(fm_factors *factors, uint64_t k)
{
    size_t place = 0;
    while (place < factors->count && factors->k[place] < k)
        place++;
    if (place < factors->count && factors->k[place] == k)
        return true;
    if (factors->count == FM_MOST_FACTORS)
        return false;
    memmove(&factors->k[place + 1], &factors->k[place], (factors->count++ - place) * sizeof k);
    factors->k[place] = k;
    return true;
}

fm_status fm_check_exponent(uint64_t p)
{
    if (p < 3 || p > UINT32_MAX)
        return FM_FAIL(FM_E_ARGUMENT, "the exponent %" PRIu64 " is not between 3 and 2^32", p);
    for (uint64_t divisor = 2; divisor * divisor <= p; divisor++)
        if (p % divisor == 0)
            return FM_FAIL(FM_E_ARGUMENT,
                           "the exponent %" PRIu64 " is not prime: %" PRIu64
                           " divides it, so 2^%" PRIu64 "-1 is a factor already",
                           p, divisor, divisor);
    return FM_OK;
}

/* The last k whose q is below 2^bit. False if that k is past 64 bits. */
static bool last_k_below(uint32_t p, int bit, uint64_t *k)
{
    mpz_t number;
    mpz_init(number);
    mpz_setbit(number, (mp_bitcnt_t)bit - 1);
    mpz_sub_ui(number, number, 1);
    mpz_fdiv_q_ui(number, number, p);
    bool fits = mpz_sizeinbase(number, 2) <= 64;
    *k = fits ? fm_mpz_get_u64(number) : UINT64_MAX;
    mpz_clear(number);
    return fits;
}

fm_status fm_tf_bit_range(uint64_t p, uint64_t low_bit, uint64_t high_bit, fm_tf_range *range)
{
    FM_TRY(fm_check_exponent(p));
    if (low_bit < 1 || low_bit >= high_bit || high_bit > FM_HIGHEST_BIT)
        return FM_FAIL(FM_E_ARGUMENT,
                       "the bit levels %" PRIu64 " to %" PRIu64
                       " must rise, from at least 1 to at most %d",
                       low_bit, high_bit, FM_HIGHEST_BIT);
    *range = (fm_tf_range){ .p = (uint32_t)p };
    int highest = (int)high_bit;
    while (!last_k_below(range->p, highest, &range->last))
        highest--;
    if (highest < (int)high_bit)
        return FM_FAIL(FM_E_ARGUMENT,
                       "for M%" PRIu64 " the highest bit level is %d, since k must be below 2^64",
                       p, highest);
    last_k_below(range->p, (int)low_bit, &range->first);
    range->first++;
    return FM_OK;
}

fm_status fm_tf_k_range(uint64_t p, uint64_t first, uint64_t last, fm_tf_range *range)
{
    FM_TRY(fm_check_exponent(p));
    if (first > last)
        return FM_FAIL(FM_E_ARGUMENT, "the range of k, %" PRIu64 ":%" PRIu64 ", is reversed", first,
                       last);
    *range = (fm_tf_range){ (uint32_t)p, FM_MAX(first, 1), last }; /* k = 0 is the trivial q = 1 */
    if (fm_tf_candidate_bits(range->p, last) > FM_HIGHEST_BIT)
        return FM_FAIL(FM_E_ARGUMENT, "k = %" PRIu64 " gives a factor past 2^%d", last,
                       FM_HIGHEST_BIT);
    return FM_OK;
}

fm_tf_range fm_tf_share(fm_tf_range whole, uint32_t index, uint32_t count)
{
    uint64_t size = whole.last - whole.first + 1, each = size / count, spare = size % count;
    uint64_t before = each * (index - 1) + FM_MIN(spare, index - 1);
    uint64_t own = each + (index <= spare);
    if (own == 0)
        return (fm_tf_range){ whole.p, 1, 0 };
    return (fm_tf_range){ whole.p, whole.first + before, whole.first + before + own - 1 };
}

bool fm_tf_class_is_kept(uint32_t p, int class)
{
    uint64_t q = 2 * (uint64_t) class * p + 1;
    return (q % 8 == 1 || q % 8 == 7) && q % 3 && q % 5 && q % 7 && q % 11;
}

uint64_t fm_tf_class_members(fm_tf_range range, int class, uint64_t *first)
{
    uint64_t ahead = ((uint64_t) class + FM_CLASSES - range.first % FM_CLASSES) % FM_CLASSES;
    *first = range.first + ahead;
    if (range.first > range.last || ahead > range.last - range.first)
        return 0;
    return (range.last - *first) / FM_CLASSES + 1;
}

double fm_tf_ghz_days(fm_tf_range range)
{
    double credit = 0;
    uint64_t before = 0, last;
    for (int bit = 2; bit <= FM_HIGHEST_BIT; bit++, before = last) {
        last_k_below(range.p, bit, &last);
        uint64_t from = FM_MAX(before, range.first - 1), to = FM_MIN(last, range.last);
        double weight = bit <= 62 ? 0.011160 : bit <= 64 ? 0.017832 : 0.016968;
        if (from < to) /* a level has 2^(bit - 2) / p values of k, and earns weight x 1680 x 2^(bit
                          - 48) / p */
            credit += (double)(to - from) * weight * ldexp(1680, -46);
    }
    return credit;
}

void fm_tf_candidate(mpz_t q, uint32_t p, uint64_t k)
{
    fm_mpz_set_u64(q, k);
    mpz_mul_ui(q, q, p);
    mpz_mul_2exp(q, q, 1);
    mpz_add_ui(q, q, 1);
}

int fm_tf_candidate_bits(uint32_t p, uint64_t k)
{
    mpz_t q;
    mpz_init(q);
    fm_tf_candidate(q, p, k);
    int bits = (int)mpz_sizeinbase(q, 2);
    mpz_clear(q);
    return bits;
}

void fm_tf_candidate_text(uint32_t p, uint64_t k, char text[FM_FACTOR_DIGITS])
{
    mpz_t q;
    mpz_init(q);
    fm_tf_candidate(q, p, k);
    mpz_get_str(text, 10, q);
    mpz_clear(q);
}

uint64_t fm_tf_k_of(uint32_t p, const char *text)
{
    mpz_t number;
    uint64_t k = 0;
    if (mpz_init_set_str(number, text, 10) == 0 && mpz_sgn(number) > 0 && mpz_odd_p(number)) {
        mpz_fdiv_q_2exp(number, number, 1);
        if (mpz_fdiv_q_ui(number, number, p) == 0 && mpz_sizeinbase(number, 2) <= 64)
            k = fm_mpz_get_u64(number);
    }
    mpz_clear(number);
    return k;
}

void fm_tf_residue(mpz_t residue, uint32_t p, uint64_t k)
{
    mpz_t q;
    mpz_init(q);
    fm_tf_candidate(q, p, k);
    mpz_cdiv_q_2exp(residue, q, 1); /* (q + 1) / 2 is a half, mod q */
    mpz_powm_ui(residue, residue, p, q);
    mpz_clear(q);
}

bool fm_tf_is_factor(uint32_t p, uint64_t k)
{
    mpz_t residue;
    mpz_init(residue);
    fm_tf_residue(residue, p, k);
    bool divides = mpz_cmp_ui(residue, 1) == 0;
    mpz_clear(residue);
    return divides && (uint32_t)fm_tf_candidate_bits(p, k) < p;
}

bool fm_tf_is_prime(uint32_t p, uint64_t k)
{
    mpz_t q;
    mpz_init(q);
    fm_tf_candidate(q, p, k);
    bool prime = mpz_probab_prime_p(q, 40) != 0;
    mpz_clear(q);
    return prime;
}
