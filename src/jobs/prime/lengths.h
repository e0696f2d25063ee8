/* How many words a number mod 2^p - 1 can be cut into. */
#ifndef FM_JOBS_PRIME_LENGTHS_H
#define FM_JOBS_PRIME_LENGTHS_H

#include "device/device.h"

/* The average bits in a word up to which round-off stays harmless. */
double fm_safe_bits(int length);

/* Carries need words of some width. Where p is too small for that, the work is done mod
 * 2^(k p) - 1, which 2^p - 1 divides, and this is k p. */
int64_t fm_working_exponent(uint32_t p, int length);

/* The next length above `after` that the device offers, or 0. */
int fm_next_length(const fm_device *device, int after);

/* The same, but safe for p with `spare_bits` to spare. */
int fm_next_safe_length(const fm_device *device, uint32_t p, double spare_bits, int after);

/* Refuses a length that the device does not offer, or that is hopeless for p. */
fm_status fm_check_length(fm_device *device, uint32_t p, int length);

#endif
