#include "jobs/prime/lengths.h"

#include <inttypes.h>
#include <math.h>

#include "jobs/fft/extended.h"

enum {
    SHORTEST = 8,
    LONGEST = 1 << 25,
    NARROWEST_WORD = 12
};

/* A sum of n products grows as the root of n, which takes a quarter of a bit from each factor for
 * each doubling. The stages' own errors take the rest. */
double fm_safe_bits(int length)
{
    return fmin(20, 22.2 - 0.27 * log2(length));
}

int64_t fm_working_exponent(uint32_t p, int length)
{
    return FM_ROUND_UP((int64_t)NARROWEST_WORD * length, (int64_t)p);
}

int fm_next_length(const fm_device *device, int after)
{
    static const int odd_parts[] = { 1, 3, 5, 7, 9, 15 };
    int best = 0;
    for (size_t i = 0; i < FM_COUNT(odd_parts); i++) {
        int length = 4 * odd_parts[i];
        while (length <= FM_MIN(LONGEST, FM_MAX(after, SHORTEST - 1)))
            length *= 2;
        if (length > after && (!best || length < best) &&
            fm_extended_fft_radices(device, length / 2, (int[24]){ 0 }))
            best = length;
    }
    return best;
}

static double bits_of(uint32_t p, int length)
{
    return (double)fm_working_exponent(p, length) / length;
}

int fm_next_safe_length(const fm_device *device, uint32_t p, double spare_bits, int after)
{
    int length = fm_next_length(device, after);
    while (length && bits_of(p, length) + spare_bits > fm_safe_bits(length))
        length = fm_next_length(device, length);
    return length;
}

fm_status fm_check_length(fm_device *device, uint32_t p, int length)
{
    const double worth_a_try = 1.5; /* bits past the safe width */
    int offered = fm_next_length(device, length - 1), safe = fm_next_safe_length(device, p, 0, 0);
    if (!offered)
        return FM_FAIL(FM_E_ARGUMENT, "%d words are past the longest transform under profile %s",
                       length, fm_profile_name(device->profile));
    if (offered != length)
        return FM_FAIL(
            FM_E_ARGUMENT,
            "under profile %s there is no transform of %d words; the next has %d, and %" PRIu32
            " needs %d",
            fm_profile_name(device->profile), length, offered, p, safe);
    if (bits_of(p, length) > fm_safe_bits(length) + worth_a_try)
        return FM_FAIL(FM_E_ARGUMENT,
                       "a transform of %d words is too %s for %" PRIu32 ", which needs %d", length,
                       length < safe ? "short" : "long", p, safe);
    return FM_OK;
}
