// Random numbers, by Widynski's Squares (arXiv:2004.06278): a counter times a key is squared four times in 64
// bits, and each time its halves change places. It needs no state and no XOR, so every chip gets the same numbers.

#if FM_INTEGERS
// 64 bits, with the low word first.
#define fm_wide uvec2
uniform uvec2 fm_key, fm_stride;
#define FM_KEY fm_key
#define FM_STRIDE fm_stride
#define FM_WIDEN(number) uvec2(uint(number), 0u)
uvec2 fm_wide_sum(uvec2 a, uvec2 b) { return a + b + uvec2(0, a.x + b.x < a.x); }
uvec2 fm_multiply_add(uvec2 a, uvec2 b, uvec2 more)
{
    uint a_low = a.x & 0xFFFFu, a_high = a.x >> 16, b_low = b.x & 0xFFFFu, b_high = b.x >> 16;
    uint middle = a_high * b_low + (a_low * b_low >> 16), other = a_low * b_high + (middle & 0xFFFFu);
    uint carried = a_high * b_high + (middle >> 16) + (other >> 16);
    return fm_wide_sum(uvec2(a.x * b.x, carried + a.x * b.y + a.y * b.x), more);
}
uvec2 fm_swapped(uvec2 a) { return a.yx; }
float fm_leading_bits(uvec2 a) { return float(int(a.y >> 8)); }
#else
// 64 bits as eight bytes in floats, with the lowest first.
struct fm_wide { vec4 low, high; };
uniform vec4 fm_key[2], fm_stride[2];
#define FM_KEY fm_wide(fm_key[0], fm_key[1])
#define FM_STRIDE fm_wide(fm_stride[0], fm_stride[1])
#define FM_WIDEN(number) fm_carried(vec4(number, 0.0, 0.0, 0.0), vec4(0.0))
vec4 fm_bytes(vec4 columns, out float carry)
{
    vec4 carries;
    carries.x = floor(columns.x / 256.0);
    carries.y = floor((columns.y + carries.x) / 256.0);
    carries.z = floor((columns.z + carries.y) / 256.0);
    carries.w = carry = floor((columns.w + carries.z) / 256.0);
    return columns + vec4(0.0, carries.xyz) - 256.0 * carries;
}
fm_wide fm_carried(vec4 low, vec4 high)
{
    float carry;
    low = fm_bytes(low, carry);
    return fm_wide(low, fm_bytes(high + vec4(carry, 0.0, 0.0, 0.0), carry));
}
fm_wide fm_wide_sum(fm_wide a, fm_wide b) { return fm_carried(a.low + b.low, a.high + b.high); }
// The low four columns of a long multiplication.
vec4 fm_columns(vec4 a, vec4 b)
{
    return a.x * b + a.y * vec4(0.0, b.xyz) + a.z * vec4(0.0, 0.0, b.xy) + a.w * vec4(0.0, 0.0, 0.0, b.x);
}
fm_wide fm_multiply_add(fm_wide a, fm_wide b, fm_wide more)
{
    vec4 spilt = fm_columns(vec4(a.low.wzy, 0.0), vec4(b.low.wzy, 0.0)); // columns 6, 5 and 4 of low times low
    return fm_carried(fm_columns(a.low, b.low) + more.low,
                      vec4(spilt.zyx, 0.0) + fm_columns(a.low, b.high) + fm_columns(a.high, b.low) + more.high);
}
fm_wide fm_swapped(fm_wide a) { return fm_wide(a.high, a.low); }
float fm_leading_bits(fm_wide a) { return dot(a.high.yzw, vec3(1.0, 256.0, 65536.0)); }
#endif

// The counter is the thread plus a large step for each number that it has drawn. fm_stride is that step times the key.
#if FM_INTEGERS
float fm_draw(int thread, uint drawn)
#else
float fm_draw(float thread, float drawn)
#endif
{
    fm_wide y = fm_multiply_add(FM_WIDEN(drawn), FM_STRIDE, fm_multiply_add(FM_WIDEN(thread), FM_KEY, FM_WIDEN(0)));
    fm_wide z = fm_wide_sum(y, FM_KEY), x = y;
    x = fm_swapped(fm_multiply_add(x, x, y));
    x = fm_swapped(fm_multiply_add(x, x, z));
    x = fm_swapped(fm_multiply_add(x, x, y));
    return fm_leading_bits(fm_multiply_add(x, x, z)) / 16777216.0;
}
