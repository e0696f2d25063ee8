// Float-float arithmetic holds only if the chip rounds well and the compiler leaves it alone, so try it:
// as our own shaders use it, and with constants, as a kernel might.

#include "kernel/extended.glsl"

uniform sampler2D operands;
uniform vec2 operands_texel;

void main()
{
    vec4 given = fm_fetch(operands, fm_pixel() * operands_texel);
    vec2 a = given.xy, b = given.zw;
#if CONSTANTS
    vec2 third = fm_ext_div(vec2(1.0, 0.0), vec2(3.0, 0.0)), root = fm_ext_sqrt(vec2(2.0, 0.0));
    vec2 chain = fm_ext_sub(fm_ext_add(fm_ext_mul(third, vec2(b.x, 0.0)), vec2(8.0, 0.0)), root);
    vec4 first = vec4(chain, fm_ext_mul(a, vec2(1234567.0, 0.0)));
    vec4 second = vec4(fm_ext_div(a, vec2(7.0, 0.0)), fm_ext_add(vec2(1.0, 0.0), b));
#else
    vec4 first = vec4(fm_pair_add(a, -b), fm_pair_mul(a, b)), second = vec4(fm_pair_div(a, b), fm_pair_sqrt(a));
#endif
    FM_TARGET(0) = fm_pixel().y < 1.0 ? first : second;
}
