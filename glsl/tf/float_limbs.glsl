// Long numbers for chips with no integers: limbs of 9 bits in floats, four candidates to a vec4.
//
// Exactness. A float holds every whole number up to 2^24, and adding or multiplying whole numbers
// is exact, however the chip rounds, while the result is one of them. power.glsl shows that no sum
// reaches (3 LIMBS + 1) BASE^2. With at most 11 limbs that is 34 x 2^18, about half of 2^24.
// Scaling by 1 / BASE only changes the exponent, so high() and low() are exact too.

#define limb vec4
#define sum vec4
#define OFFSET_LIMBS 3  // an offset has 24 bits
#define INVERSE_STEPS 2 // 3 bits, then 6, then 12

const float BASE = 512.0;

sum times(limb a, limb b) { return a * b; }
sum high(sum s) { return floor(s * (1.0 / BASE)); }
limb low(sum s) { return s - high(s) * BASE; }
limb low_product(limb a, limb b) { return low(a * b); }
limb twice(limb a) { return a + a; }
limb complement(limb a) { return (BASE - 1.0) - a; }
limb from_halves(vec2 halves) { return limb(halves.x); }

// The 18 bits of a number that start at bit 18 i.
#define PIECE(x, i) (LIMB_OR_ZERO(x, 2 * (i)) + BASE * LIMB_OR_ZERO(x, 2 * (i) + 1))
