/* The host's side of glsl/prelude/packed.glsl: a float32's bits, with the sign moved below the
 * exponent so that the exponent has a byte of its own. */
#ifndef FM_GL_PACKING_H
#define FM_GL_PACKING_H

#include <stdint.h>
#include <string.h>

static inline void fm_pack(const float *value, uint8_t bytes[4])
{
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    bytes[0] = (uint8_t)bits;
    bytes[1] = (uint8_t)(bits >> 8);
    bytes[2] = (uint8_t)((bits >> 16 & 0x7F) | (bits >> 24 & 0x80));
    bytes[3] = (uint8_t)(bits >> 23);
}

static inline void fm_unpack(const uint8_t bytes[4], float *value)
{
    uint32_t bits = bytes[0] | (uint32_t)bytes[1] << 8 | (bytes[2] & 0x7FU) << 16 |
                    (uint32_t)bytes[3] << 23 | (bytes[2] & 0x80U) << 24;
    memcpy(value, &bits, sizeof bits);
}

#endif
