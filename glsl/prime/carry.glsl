// Takes in the carry from the texel before, which for the first is the last, since 2^p is 1. It need not
// ripple on: what reaches the second word is small beside that word, and may stay there.

#include "prime/words.glsl"

uniform sampler2D rounded;
uniform float count;

void main()
{
    float index = own_index();
    vec2 before = divide((index > 0.0 ? index : count) - 1.0, row_length) + 0.5, is_wide;
    mat2 both_weights = own_weights(is_wide);
    vec2 words = fm_fetch(rounded, fm_pixel() * weights_texel).xy;
    vec2 carry = fm_fetch(rounded, before * weights_texel).zw + vec2(0.0, words.x);
    words.x = take_word(carry, is_wide.x);
    words.y += carry.x + carry.y;
    FM_TARGET(0) = to_texel(fm_pair_mul(mat2(words * fm_one, vec2(0.0)), both_weights));
}
