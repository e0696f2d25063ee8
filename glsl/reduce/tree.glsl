// A reduction is a tree. Each pass combines SIDE x SIDE texels into one, until one is left, so the
// rounding error of a sum grows only with the tree's depth.

#include "prelude/element.glsl"

#if FIRST || !FM_WORDS
uniform elements source;
#else
uniform usampler2D source;
#endif
uniform vec2 source_texel;

#if SUM
#include "reduce/sum.glsl"
#else
#include "reduce/extreme.glsl"
#endif

// The texels lie far apart, so that neighbouring fragments read neighbouring texels: twice as fast.
uniform vec2 stride;

item four(vec2 texel, vec2 far)
{
    return combine(combine(load(texel), load(texel + vec2(far.x, 0.0))),
                   combine(load(texel + vec2(0.0, far.y)), load(texel + far)));
}

void main()
{
    vec2 texel = floor(fm_pixel());
#if SIDE == 2
    store(four(texel, stride));
#else
    vec2 far = 2.0 * stride;
    store(combine(combine(four(texel, far), four(texel + vec2(stride.x, 0.0), far)),
                  combine(four(texel + vec2(0.0, stride.y), far), four(texel + stride, far))));
#endif
}
