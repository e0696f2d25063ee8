// A number mod 2^p - 1 is cut into words of nearly equal width, which may be negative, two to a texel.
// Each is stored times a weight from 1 to 2. That makes the transform's own wrap-around reduce mod 2^p - 1:
// Crandall and Fagin's irrational-base transform.
//
// A whole number too long for a float is here a vec2, and is the sum of both.

#include "fft/layers.glsl"

uniform sampler2D weights; // or their inverses. A minus sign marks a word that has one bit more
uniform vec2 weights_texel;
uniform float narrow_base, per_narrow_base; // 2 to the power of a narrow word's width, and its inverse

mat2 own_weights(out vec2 is_wide)
{
    mat2 marked = from_texel(fm_fetch(weights, fm_pixel() * weights_texel));
    vec2 signs = sign(marked[0]);
    is_wide = 0.5 - 0.5 * signs;
    return mat2(marked[0] * signs, marked[1] * signs);
}

// Leaves the carry in `number`. Every step is exact, given that its second part is below 2^23.5.
float take_word(inout vec2 number, float is_wide)
{
    float base = narrow_base * (1.0 + is_wide), inverse = per_narrow_base * (1.0 - 0.5 * is_wide);
    float most = floor(number.x * inverse + 0.5), left = (number.x - most * base) * fm_one + number.y;
    number = vec2(most, floor(left * inverse + 0.5));
    return left * fm_one - number.y * base;
}
