// Numbers in float textures, which hold one or four to a texel. packed.glsl is the other way.

float fm_number(sampler2D source, vec2 at) { return fm_fetch(source, at).x; }
vec4 fm_numbers(sampler2D source, vec2 at) { return fm_fetch(source, at); }
#define FM_WRITE(target, four) FM_TARGET(target) = four
