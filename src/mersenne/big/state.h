/* All that a primality test or P-1 has achieved, whatever the device and the transform's length. */
#ifndef FM_MERSENNE_BIG_STATE_H
#define FM_MERSENNE_BIG_STATE_H

#include <gmp.h>

#include "core/error.h"

#define FM_LARGEST_B1 1000000000
#define FM_LARGEST_B2 10000000000000

typedef enum fm_test_kind {
    FM_PRP,
    FM_LL,
    FM_PM1
} fm_test_kind;
extern const char *const fm_test_names[];

typedef struct fm_test_request {
    fm_test_kind kind;
    uint32_t p;
    uint64_t b1, b2; /* b2 = b1 for no second stage */
} fm_test_request;

typedef struct fm_test_state {
    fm_test_request asked;
    int64_t iteration;
    mpz_t x;

    /* P-1, once its first stage has found nothing: the product of x^r - 1 over primes r up to
     * `reached`. In the end, either stage leaves its gcd in `product`. */
    uint64_t reached;
    mpz_t product;
    bool has_gcd;

    int errors, length;
    int64_t finished; /* the result's Unix time, or 0 */
} fm_test_state;

void fm_test_state_init(fm_test_state *state, fm_test_request asked);
void fm_test_state_clear(fm_test_state *state);

void fm_mersenne_number(mpz_t number, uint32_t p);

/* The squarings of a primality test. */
int64_t fm_test_squarings(fm_test_request asked);

/* The low bits, in hexadecimal. A whole PRP test's residue is 3^(2^p - 2), of type 1. */
void fm_test_residue_text(const fm_test_state *state, int digits, char *text);
bool fm_test_says_prime(const fm_test_state *state);

#endif
