#include "lang/random.h"

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t mixed(uint64_t bits)
{
    bits += FM_COUNTER_STRIDE;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Eight hexadecimal digits, all different and none of them 0, of which the last is odd. */
static uint32_t half_a_key(uint64_t choices)
{
    uint32_t digits[15], half = 2 * (uint32_t)(choices % 8) + 1, left = 0;
    for (uint32_t digit = 1; digit < 16; digit++)
        if (digit != half)
            digits[left++] = digit;
    choices /= 8;
    for (int shift = 4; shift < 32; shift += 4) {
        uint32_t *chosen = &digits[choices % left];
        half |= *chosen << shift;
        choices /= left;
        *chosen = digits[--left];
    }
    return half;
}

/* Squares wants an odd key whose digits are irregular. */
uint64_t fm_random_key(uint64_t seed, int64_t step)
{
    uint64_t choices = mixed(mixed(seed) + (uint64_t)step);
    return (uint64_t)half_a_key(mixed(choices)) << 32 | half_a_key(choices);
}

uint32_t fm_squares(uint64_t counter, uint64_t key)
{
    uint64_t first = counter * key, x = first;
    for (int round = 0; round < 4; round++) {
        x = x * x + first + (round % 2 ? key : 0);
        x = x << 32 | x >> 32;
    }
    return (uint32_t)x;
}
