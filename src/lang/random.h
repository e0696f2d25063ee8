/* The host's side of glsl/kernel/random.glsl. */
#ifndef FM_LANG_RANDOM_H
#define FM_LANG_RANDOM_H

#include <stdint.h>

/* From one of a thread's counters to its next: 2^64 over the golden ratio, whose multiples keep
 * as far from each other as any can. */
#define FM_COUNTER_STRIDE 0x9E3779B97F4A7C15U

uint64_t fm_random_key(uint64_t seed, int64_t step);

/* What the shader computes, of which it keeps the leading 24 bits. */
uint32_t fm_squares(uint64_t counter, uint64_t key);

#endif
