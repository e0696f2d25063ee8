/* The result lines of PRP, LL and P-1, under fragmill's own name. */
#ifndef FM_APP_PRIME_RESULT_H
#define FM_APP_PRIME_RESULT_H

#include "app/gimps/mfaktc_ini.h"
#include "app/gimps/results_file.h"
#include "jobs/prime/unstable.h"

/* A finished P-1's gcd as a list of decimal strings: one, or none. */
json_t *fm_divisors_json(const fm_divisors *divisors, bool primes, bool composites);

/* Adding the same finished state again changes nothing. */
fm_status fm_record_test(const fm_test_state *state, const fm_divisors *divisors,
                         const fm_tf_settings *settings, const char *aid);

#endif
