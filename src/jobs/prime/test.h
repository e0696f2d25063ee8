/* The three long computations mod 2^p - 1. Each goes in segments: it starts from a state on the
 * host that has been checked, and changes that state only once the segment has been checked too. */
#ifndef FM_JOBS_PRIME_TEST_H
#define FM_JOBS_PRIME_TEST_H

#include "jobs/prime/modulus.h"
#include "jobs/prime/unstable.h"

enum {
    FM_MOST_BABIES = 480
};

/* P-1's second stage: the spectra of x^j for each j that is prime to `stride`, and of x^stride. */
typedef struct fm_baby_steps {
    int stride, count;
    int16_t index_of[2310];
    fm_texture babies[FM_MOST_BABIES], step;
} fm_baby_steps;

typedef struct fm_test {
    fm_device *device;
    fm_test_state *state;
    bool (*tick)(void *user, fm_test_progress progress); /* or NULL */
    void *user;

    int64_t squarings; /* in all; for P-1, in its first stage */
    mpz_t mersenne;
    mpz_t exponent; /* of 3; 0 stands for PRP's, whose low bits are all zeros */
    fm_modulus modulus;
    fm_texture x, other, spectrum;
    fm_baby_steps steps;

    /* The segment under way. */
    int64_t iteration;
    uint64_t reached;
    mpz_t result;
    uint64_t repeats_to; /* where the first try reached, if this one is to confirm it; else 0 */
} fm_test;

/* The caller has filled in the first four fields. `length` may be 0, and `iterations` is how many
 * are likely to be made. Call `free` even if `start` fails. */
fm_status fm_test_start(fm_test *test, int length, int64_t iterations);
void fm_test_free(fm_test *test);

bool fm_test_is_done(const fm_test *test);

/* After each product. True ends the segment soon. */
bool fm_test_tick(const fm_test *test);

/* Makes up to `most` squarings or products. After a fault it goes back, if need be with a longer
 * transform, and it gives up if that keeps happening. */
fm_status fm_test_advance(fm_test *test, int64_t most);

/* What a segment's result is worth. A doubtful one must come out the same twice. */
typedef enum fm_verdict {
    FM_SOUND,
    FM_DOUBTFUL,
    FM_WRONG
} fm_verdict;

/* power.c */
fm_status fm_power_segment(fm_test *test, int64_t most, fm_verdict *verdict);

/* lucas.c */
fm_status fm_ll_segment(fm_test *test, int64_t most, fm_verdict *verdict);

/* pm1.c */
void fm_pm1_exponent(mpz_t exponent, uint32_t p, uint64_t b1);
fm_status fm_pm1_second_stage(fm_test *test, int64_t most, fm_verdict *verdict);
void fm_baby_steps_free(fm_test *test);

#endif
