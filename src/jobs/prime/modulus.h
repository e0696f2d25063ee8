/* Arithmetic mod 2^p - 1 on the device; see glsl/prime. Every call belongs between fm_device_enter
 * and fm_device_leave. FM_E_INDEX, from any call that waits for the device, means too much
 * round-off. */
#ifndef FM_JOBS_PRIME_MODULUS_H
#define FM_JOBS_PRIME_MODULUS_H

#include "jobs/fft/extended.h"
#include "jobs/prime/unstable.h"

typedef struct fm_modulus {
    fm_device *device;
    uint32_t p;
    int length;       /* in words */
    int64_t exponent; /* a multiple of p; see fm_working_exponent */
    fm_extended_fft fft;
    fm_texture weights, inverse_weights, mixing;
    fm_texture spectrum, scratch;
} fm_modulus;

fm_status fm_modulus_compile(fm_device *device, int length);

/* Call `free` even if `start` fails. */
fm_status fm_modulus_start(fm_modulus *m, fm_device *device, uint32_t p, int length);
void fm_modulus_free(fm_modulus *m);

/* A residue is a texture, and so is its spectrum. Each of these allocates its result if that has no
 * texture yet. */
fm_status fm_spectrum_of(fm_modulus *m, const fm_texture *residue, fm_texture *spectrum);

/* x = x², times 3 if `triple`, plus `addend`. */
fm_status fm_square(fm_modulus *m, fm_texture *x, bool triple, int addend);

/* x = x (by - less), for two spectra; `less` may be NULL. */
fm_status fm_multiply(fm_modulus *m, fm_texture *x, const fm_texture *by, const fm_texture *less);

/* The furthest that a sum of x² would be from a whole number. */
fm_status fm_measure_round_off(fm_modulus *m, const fm_texture *x, double *error);

/* words.c. The number is from 0 to 2^p - 2. */
fm_status fm_residue_write(fm_modulus *m, fm_texture *residue, const mpz_t number);
fm_status fm_residue_read(fm_modulus *m, const fm_texture *residue, mpz_t number);
fm_status fm_write_weights(fm_modulus *m);

#endif
