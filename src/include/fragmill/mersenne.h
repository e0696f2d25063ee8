/* Factoring and testing 2^p - 1. These calls are in libfragmill-mersenne, which needs GMP. */
#ifndef FRAGMILL_MERSENNE_H
#define FRAGMILL_MERSENNE_H

#include <fragmill/device.h>

/* Trial factoring: every factor from 2^low_bit up to 2^high_bit. */
typedef struct fm_tf fm_tf;

typedef struct fm_tf_desc {
    size_t size;       /* sizeof (fm_tf_desc) */
    uint32_t exponent; /* an odd prime */
    int low_bit, high_bit;
} fm_tf_desc;

#define FM_TF(...) (&(const fm_tf_desc){ .size = sizeof(fm_tf_desc), __VA_ARGS__ })

FM_API fm_status fm_tf_new(fm_device *device, fm_tf **tf, const fm_tf_desc *desc);

/* Sets *tf to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_tf_destroy(fm_tf **tf);

/* Searches on for about that long, or with 0 to the end. */
FM_API fm_status fm_tf_run(fm_tf *tf, double seconds);

typedef struct fm_tf_info {
    size_t size; /* set this to sizeof (fm_tf_info) before the call */
    int finished;
    double share_done;
} fm_tf_info;

FM_API fm_status fm_tf_get_info(const fm_tf *tf, fm_tf_info *info);

/* The prime factors found so far, in decimal and in rising order; NULL past the last. The text
 * lasts until the next call on `tf`. */
FM_API const char *fm_tf_factor(fm_tf *tf, size_t index);

/* A probable-prime test, Lucas and Lehmer's test, or Pollard's P-1. */
typedef struct fm_prime fm_prime;

typedef enum fm_prime_kind {
    FM_PRP,
    FM_LL,
    FM_PM1
} fm_prime_kind;

typedef struct fm_prime_desc {
    size_t size; /* sizeof (fm_prime_desc) */
    fm_prime_kind kind;
    uint32_t exponent; /* an odd prime */
    uint64_t b1, b2;   /* P-1's bounds; with no b2 there is no second stage */
} fm_prime_desc;

#define FM_PRIME(...) (&(const fm_prime_desc){ .size = sizeof(fm_prime_desc), __VA_ARGS__ })

FM_API fm_status fm_prime_new(fm_device *device, fm_prime **prime, const fm_prime_desc *desc);
FM_API void fm_prime_destroy(fm_prime **prime);

/* Makes at most that many squarings or products, checks them, and redoes them after a fault. A
 * check has a cost, so ask for thousands at a time. FM_E_RANGE: P-1 found all of 2^p - 1 at once.
 */
FM_API fm_status fm_prime_step(fm_prime *prime, int64_t most);

typedef struct fm_prime_info {
    size_t size; /* set this to sizeof (fm_prime_info) before the call */
    int finished;
    int is_prime; /* once PRP or LL has finished */
    int64_t iteration;
    uint64_t res64; /* the residue's low bits */
} fm_prime_info;

FM_API fm_status fm_prime_get_info(const fm_prime *prime, fm_prime_info *info);

/* What a finished P-1 found, in decimal and in rising order; NULL past the last. A divisor that was
 * too hard to split is not prime. `is_prime` may be NULL. The text lasts as long as `prime`. */
FM_API const char *fm_prime_factor(const fm_prime *prime, size_t index, int *is_prime);

#endif
