/* Profiles and FRAGMILL_LIMITS: the two ways of using less than a device has. */
#ifndef FM_DEVICE_CAPS_H
#define FM_DEVICE_CAPS_H

#include <fragmill/device.h>
#include <stdbool.h>

#include "base/error.h"
#include "gl/caps.h"

/* Whether it has float32's exponents, infinities and NaN. */
static inline bool fm_has_whole_range(const fm_caps *caps)
{
    return caps->infinities && caps->max_exponent >= 127;
}

/* Whether an occlusion query can show that a pass lost a fragment. */
static inline bool fm_counts_fragments(const fm_caps *caps)
{
    return caps->count_bits >= 32;
}

/* The largest index that a shader's int surely holds. */
int fm_exact_range(const fm_caps *caps, fm_profile profile);

fm_profile fm_best_profile(const fm_caps *caps);
void fm_apply_profile(fm_caps *caps, fm_profile profile);

/* Lowers single limits as in "max_texture=64,draw_buffers=1". NULL changes nothing. */
fm_status fm_apply_limits(fm_caps *caps, const char *limits);

#endif
