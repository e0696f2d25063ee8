/* Small helpers that every layer uses. */
#ifndef FM_BASE_UTIL_H
#define FM_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-sizeof-expression): it takes arrays of pointers too */
#define FM_COUNT(array) (sizeof(array) / sizeof *(array))
#define FM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FM_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FM_DIVIDE_UP(value, unit) (((value) + (unit)-1) / (unit))
#define FM_ROUND_UP(value, unit) (FM_DIVIDE_UP(value, unit) * (unit))

/* mingw's gcc takes plain `printf` to mean Microsoft's, which lacks %zu. */
#if defined(_WIN32) && !defined(__clang__)
#define FM_PRINTF(format_index) \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define FM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

typedef struct fm_rect {
    int x, y, width, height;
} fm_rect;

static inline int fm_power_of_two_within(int limit)
{
    int power = 1;
    while (power <= limit / 2)
        power *= 2;
    return power;
}

static inline bool fm_is_power_of_two(double number)
{
    return number >= 1 && number <= INT32_MAX && fm_power_of_two_within((int)number) == number;
}

static inline bool fm_host_is_big_endian(void)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

/* Repeatable noise for known answers and benchmarks: the top half of Knuth's MMIX generator. */
static inline uint32_t fm_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* FNV-1a. */
#define FM_HASH_START 14695981039346656037U
static inline uint64_t fm_hash(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 1099511628211U;
    return hash;
}

#endif
