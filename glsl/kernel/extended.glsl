// Float-float arithmetic for users' kernels. Their operands may be constants, which NVIDIA's compiler
// regroups across the additions. So each is first multiplied by a 1 that looks different in every fragment.

#include "prelude/extended.glsl"

vec2 fm_hidden(vec2 a) { return a * (fm_one + fm_nought * gl_FragCoord.x); }

vec2 fm_ext_add(vec2 a, vec2 b) { return fm_pair_add(fm_hidden(a), fm_hidden(b)); }
vec2 fm_ext_sub(vec2 a, vec2 b) { return fm_ext_add(a, -b); }
vec2 fm_ext_mul(vec2 a, vec2 b) { return fm_pair_mul(fm_hidden(a), fm_hidden(b)); }
vec2 fm_ext_div(vec2 a, vec2 b) { return fm_pair_div(fm_hidden(a), fm_hidden(b)); }
vec2 fm_ext_sqrt(vec2 a) { return fm_pair_sqrt(fm_hidden(a)); }
