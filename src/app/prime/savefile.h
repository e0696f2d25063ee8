/* A primality test's or P-1's state, with its residues as plain integers. See docs/primality.md. */
#ifndef FM_APP_PRIME_SAVEFILE_H
#define FM_APP_PRIME_SAVEFILE_H

#include <stdio.h>

#include "jobs/prime/unstable.h"

fm_status fm_savefile_write(const char *path, const fm_test_state *state);

/* Into a fresh state that has its request. FM_E_UNSUPPORTED for a later version's file, and
 * FM_E_ARGUMENT for one that is damaged or of another job. */
fm_status fm_savefile_read(FILE *file, fm_test_state *state);

#endif
