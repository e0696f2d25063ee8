// Comparing four pairs at once. LAST fills the space past the end: nothing comes after it.

#if KEYS

#define key uint
#define keys uvec4
#define key_sampler usampler2D
const uint LAST = ~0u;

#else

#define key float
#define keys vec4
#define key_sampler sampler2D
uniform float LAST; // NaN, or the largest number on a chip that has none
float key_of(float x) { return x; }
float element_of(float x) { return x; }

#endif

#if KEYS || !FM_INFINITIES

keys keep(bvec4 upper, keys own, keys other)
{
    keys low = min(own, other), high = max(own, other);
    return keys(upper.x ? high.x : low.x, upper.y ? high.y : low.y, upper.z ? high.z : low.z,
                upper.w ? high.w : low.w);
}

#else

// min and max would lose a NaN, or turn -0 and 0 into two of the same.
bool is_number(float x) { return x < 0.0 || x >= 0.0; }
bool precedes(float a, float b) { return a < b || (is_number(a) && !is_number(b)); }
float keep(bool upper, float own, float other)
{
    return precedes(upper ? own : other, upper ? other : own) ? other : own;
}
keys keep(bvec4 upper, keys own, keys other)
{
    return keys(keep(upper.x, own.x, other.x), keep(upper.y, own.y, other.y),
                keep(upper.z, own.z, other.z), keep(upper.w, own.w, other.w));
}

#endif

const bvec4 UPPER_PAIR = bvec4(false, false, true, true), UPPER_OF_PAIRS = bvec4(false, true, false, true);
