/* Strikes out the candidates that have a small prime factor. */
#ifndef FM_JOBS_TF_SIEVE_H
#define FM_JOBS_TF_SIEVE_H

#include "jobs/tf/unstable.h"

typedef struct fm_sieve_prime {
    uint32_t prime;
    uint32_t root;  /* it divides q when k is this, mod prime */
    uint32_t scale; /* 1 / 4620, mod prime */
} fm_sieve_prime;

typedef struct fm_sieve {
    fm_sieve_prime *primes;
    size_t count;
} fm_sieve;

/* Uses the primes from 13 up to `limit`, except those that divide 2^p - 1. So no divisor of that is
 * ever struck, neither a sieve prime itself nor a composite one. False if memory runs out. */
bool fm_sieve_create(fm_sieve *sieve, uint32_t p, uint32_t limit);
void fm_sieve_free(fm_sieve *sieve);

/* Consecutive members of one class: k = first_k + 4620 i, for i below `span`, which is at most
 * 2^24. */
typedef struct fm_chunk {
    uint64_t first_k;
    uint32_t span;
    float *offsets; /* the i that survive, rising; there is room for `span` */
    size_t count;
} fm_chunk;

/* `scratch` has room for a number per sieve prime. */
void fm_sieve_chunk(const fm_sieve *sieve, fm_chunk *chunk, uint32_t *scratch);

#endif
