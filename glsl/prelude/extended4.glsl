// Four float-float numbers as a mat2x4: their high parts, and then their low parts.

#include "prelude/extended.glsl"

#define FM_PAIR mat2x4
#define FM_REAL vec4
#include "prelude/extended.glsl"

mat2x4 fm_fetch_pairs(sampler2D high, sampler2D low, vec2 at) { return mat2x4(fm_fetch(high, at), fm_fetch(low, at)); }
mat2x4 fm_four_of(vec2 pair) { return mat2x4(vec4(pair[0]), vec4(pair[1])); }
