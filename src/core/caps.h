/* What a device can do. Code above core asks these, and never who made the chip. */
#ifndef FM_CORE_CAPS_H
#define FM_CORE_CAPS_H

#include <fragmill/device.h>
#include <stdbool.h>

#include "core/error.h"

/* name, the least that FRAGMILL_LIMITS may set, meaning */
#define FM_CAPS(X)                                           \
    X(glsl, 110, "GLSL version")                             \
    X(max_texture, 32, "texels along a texture's side")      \
    X(draw_buffers, 1, "render targets in a pass")           \
    X(texture_units, 8, "textures that a shader may read")   \
    X(vertex_textures, 0, "those that a vertex shader may")  \
    X(loop_limit, 0, "turns that a shader's loops may make") \
    X(uniform_block, 0, "bytes in a uniform block")          \
    X(int64, 0, "64-bit integers")                           \
    X(float_bits, 0, "a float's bits as an integer")         \
    X(count_bits, 0, "bits for counting fragments")          \
    X(float_textures, 0, "float textures")                   \
    X(single_channel, 0, "one-channel float textures")       \
    X(mantissa_bits, 1, "significant bits")                  \
    X(max_exponent, 15, "largest power of two")              \
    X(infinities, 0, "infinity and NaN")                     \
    X(memory_mb, 1, "MiB that textures may take")

typedef struct fm_caps {
#define FM_CAP_FIELD(name, least, meaning) int name;
    FM_CAPS(FM_CAP_FIELD)
} fm_caps;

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

const char *fm_profile_name(fm_profile profile);
fm_status fm_profile_parse(fm_error *error, const char *name, fm_profile *profile);

fm_profile fm_best_profile(const fm_caps *caps);
void fm_apply_profile(fm_caps *caps, fm_profile profile);

/* Lowers single limits as in "max_texture=64,draw_buffers=1". NULL changes nothing. */
fm_status fm_apply_limits(fm_error *error, fm_caps *caps, const char *limits);

#endif
