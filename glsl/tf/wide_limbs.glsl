// Long numbers for GPUs with 64-bit integers: limbs of 30 bits, four candidates to a vector.
//
// Exactness. power.glsl shows that no sum reaches (3 LIMBS + 1) BASE^2. With at most 4 limbs that
// is 13 x 2^60, below 2^64. It also multiplies a limb by 4, which stays below 2^32.

#define limb uvec4
#define sum u64vec4
#define OFFSET_LIMBS 1  // an offset has 24 bits
#define INVERSE_STEPS 4 // 3 bits, then 6, 12, 24 and 48

const uint MASK = 0x3fffffffu;

sum times(limb a, limb b) { return sum(a) * sum(b); }
sum high(sum s) { return s >> 30; }
limb low(sum s) { return limb(s) & MASK; }
limb low_product(limb a, limb b) { return a * b & MASK; }
limb twice(limb a) { return a + a; }
limb complement(limb a) { return MASK - a; }
limb from_halves(vec2 halves) { return limb(uint(halves.x) | uint(halves.y) << 15); }

// The 18 bits of a number that start at bit 18 i.
vec4 bits_from(limb lower, limb upper, int shift)
{
    return vec4(limb((sum(upper) << 30 | sum(lower)) >> shift) & 0x3ffffu);
}
#define PIECE(x, i) bits_from(LIMB_OR_ZERO(x, 3 * i / 5), LIMB_OR_ZERO(x, 3 * i / 5 + 1), 18 * i % 30)
