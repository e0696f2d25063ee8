// Turns a product's two sums into whole numbers, and those into two words and a carry for the next texel.
// A sum that is nowhere near a whole number cannot be trusted. It discards its fragment, and the host notices.
// Where the host cannot count fragments it writes NaN, which every later product keeps.

#include "prime/words.glsl"

uniform layered sums;
uniform vec2 sums_texel;
uniform float count;
uniform float triples; // 1 to triple the product, or 0
uniform float addend;  // to the product
uniform float fm_nan;

vec2 tripled(vec2 number)
{
    vec2 high = fm_exact_sum(2.0 * triples * number.x + fm_nought, number.x);
    return vec2(high.x, high.y * fm_one + (1.0 + 2.0 * triples) * number.y);
}

void main()
{
    const float largest = 35184372088832.0; // 2^45, beyond which no fraction would show
    float index = own_index();
    vec3 place = place_of(index);
    vec2 is_wide;
    mat2 inverse_weights = own_weights(is_wide);
    mat2 sum = fm_pair_mul(conjugate(fetch_layer(sums, place.xy * sums_texel, place.z)), inverse_weights);

    vec2 high = floor(sum[0] + 0.5), rest = (sum[0] - high) * fm_one + sum[1], low = floor(rest + 0.5);
    vec2 error = abs(rest * fm_one - low);
#if MEASURES
    FM_TARGET(0) = vec4(error, 0.0, 0.0);
#else
    if (index < count && !(all(lessThan(error, vec2(0.4))) && all(lessThan(abs(high), vec2(largest))))) {
#if COUNTED
        discard;
#else
        high = vec2(fm_nan);
#endif
    }

    vec2 carry = tripled(vec2(high.x, low.x)) + vec2(0.0, index == 0.0 ? addend : 0.0);
    float first = take_word(carry, is_wide.x);
    vec2 second_sum = tripled(vec2(high.y, low.y));
    carry = fm_exact_sum(second_sum.x, carry.x) + vec2(0.0, second_sum.y + carry.y);
    float second = take_word(carry, is_wide.y);
    FM_TARGET(0) = vec4(first, second, carry);
#endif
}
