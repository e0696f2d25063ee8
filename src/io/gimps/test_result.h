/* The result lines of PRP, LL and P-1, under fragmill's own name. */
#ifndef FM_IO_GIMPS_TEST_RESULT_H
#define FM_IO_GIMPS_TEST_RESULT_H

#include "io/gimps/mfaktc_ini.h"
#include "io/gimps/results_file.h"
#include "mersenne/big/state.h"

/* A finished P-1's gcd as a list of decimal strings: one, or none. */
json_t *fm_pm1_factors_json(const fm_test_state *state);

/* Adding the same finished state again changes nothing. */
fm_status fm_record_test(const fm_test_state *state, const fm_tf_settings *settings,
                         const char *aid, fm_waiter waiter, fm_error *error);

#endif
