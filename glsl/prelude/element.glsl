// An array's elements, of the TYPE that the pass is for. Both kinds of integer are stored as uint.

#define FLOAT32 0
#define INT32 1
#define UINT32 2

#if TYPE == FLOAT32
#define elements sampler2D
#define element float
#else
#define elements usampler2D
#define element uint
#endif

// What a pass writes may be of the other kind.
#if FM_WORDS
#define WRITE(four) FM_TARGET(0) = four
#define WRITE_ELEMENT(one) FM_TARGET(0).x = one
#else
#define WRITE(four) FM_WRITE(0, four)
#define WRITE_ELEMENT(one) FM_WRITE(0, vec4(one))
#endif

// A tile is `extent` texels, but every n-th row is short.
uniform vec2 extent;
uniform float short_share; // 1 / n
uniform float short_phase, short_length;

float row_length(float y) { return fract(y * short_share + short_phase) < short_share ? short_length : extent.x; }

// A texel that is no element may hold anything, even NaN.
bool is_element(vec2 texel) { return texel.x < row_length(texel.y) && texel.y < extent.y; }

#if KEYS
// A uint that is in the same order as the element, with NaN last. Comparing floats instead would
// take the very smallest for zero.
#if TYPE == FLOAT32
const uint KEY_OF_INFINITY = 0xFF000001u;
uint key_of(float x)
{
    uint bits = floatBitsToUint(x);
    return (bits >= 0x80000000u ? ~bits : bits | 0x80000000u) - 0x007FFFFFu;
}
float element_of(uint key)
{
    uint bits = key + 0x007FFFFFu;
    return uintBitsToFloat(bits >= 0x80000000u ? bits & 0x7FFFFFFFu : ~bits);
}
#else
uint key_of(uint x) { return TYPE == INT32 ? x ^ 0x80000000u : x; }
uint element_of(uint key) { return key_of(key); }
#endif
#endif
