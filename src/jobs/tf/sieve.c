#include "jobs/tf/sieve.h"

#include <stdlib.h>
#include <string.h>

static uint32_t power_mod(uint64_t base, uint32_t exponent, uint32_t modulus)
{
    uint64_t result = 1;
    for (base %= modulus; exponent; exponent /= 2, base = base * base % modulus)
        if (exponent % 2)
            result = result * base % modulus;
    return (uint32_t)result;
}

static uint32_t inverse_mod(uint64_t value, uint32_t prime)
{
    return power_mod(value, prime - 2, prime);
}

bool fm_sieve_create(fm_sieve *sieve, uint32_t p, uint32_t limit)
{
    bool *composite = calloc((size_t)limit + 1, sizeof *composite);
    *sieve = (fm_sieve){ .primes = malloc(((size_t)limit / 4 + 1) * sizeof *sieve->primes) };
    for (uint32_t r = 2; composite && sieve->primes && r <= limit; r++) {
        if (composite[r])
            continue;
        for (uint64_t multiple = (uint64_t)r * r; multiple <= limit; multiple += r)
            composite[multiple] = true;
        if (FM_CLASSES % r != 0 && r != p && power_mod(2, p, r) != 1)
            sieve->primes[sieve->count++] =
                (fm_sieve_prime){ r, r - inverse_mod(2 * (uint64_t)p, r),
                                  inverse_mod(FM_CLASSES, r) };
    }
    bool made = composite && sieve->primes;
    free(composite);
    return made;
}

void fm_sieve_free(fm_sieve *sieve)
{
    free(sieve->primes);
    *sieve = (fm_sieve){ 0 };
}

/* One segment stays in the first-level cache while every prime walks across it. */
enum {
    SEGMENT_BITS = 1 << 18,
    WORD_BITS = 64
};

/* A prime below a word's width strikes every word, in a pattern that only shifts. */
static uint32_t strike_densely(uint64_t *struck, uint32_t words, uint32_t prime, uint32_t next)
{
    uint64_t pattern = 0;
    for (uint32_t bit = 0; bit < WORD_BITS; bit += prime)
        pattern |= (uint64_t)1 << bit;
    uint32_t advance = prime - WORD_BITS % prime;
    for (uint32_t word = 0; word < words; word++) {
        struck[word] |= pattern << next;
        next += advance;
        next -= next >= prime ? prime : 0;
    }
    return next;
}

static uint32_t strike_sparsely(uint64_t *struck, uint32_t words, uint32_t prime, uint32_t next)
{
    for (; next < words * WORD_BITS; next += prime)
        struck[next / WORD_BITS] |= (uint64_t)1 << next % WORD_BITS;
    return next - words * WORD_BITS;
}

void fm_sieve_chunk(const fm_sieve *sieve, fm_chunk *chunk, uint32_t *next)
{
    for (size_t i = 0; i < sieve->count; i++) {
        fm_sieve_prime r = sieve->primes[i];
        next[i] = (uint32_t)((r.root + r.prime - chunk->first_k % r.prime) * r.scale % r.prime);
    }
    size_t count = 0;
    for (uint32_t start = 0; start < chunk->span; start += SEGMENT_BITS) {
        uint64_t struck[SEGMENT_BITS / WORD_BITS];
        uint32_t bits = FM_MIN(SEGMENT_BITS, chunk->span - start),
                 words = FM_DIVIDE_UP(bits, WORD_BITS);
        memset(struck, 0, words * sizeof *struck);
        if (bits % WORD_BITS)
            struck[words - 1] = UINT64_MAX << bits % WORD_BITS;
        for (size_t i = 0; i < sieve->count; i++) {
            uint32_t prime = sieve->primes[i].prime;
            next[i] = prime < WORD_BITS ? strike_densely(struck, words, prime, next[i])
                                        : strike_sparsely(struck, words, prime, next[i]);
        }
        for (uint32_t word = 0; word < words; word++)
            for (uint64_t left = ~struck[word]; left; left &= left - 1)
                chunk->offsets[count++] =
                    (float)(int)(start + word * WORD_BITS + (uint32_t)__builtin_ctzll(left));
    }
    chunk->count = count;
}
