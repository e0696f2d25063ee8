// Both halves of the leapfrog: the kick is velocity += acceleration * time, and the drift is
// position += velocity * time. A rate's fourth number is 0, so the mass beside a position stays.

#include "prelude/precision.glsl"
#include "prelude/fair.glsl"

uniform sampler2D before[PLANES], rate[PLANES];
uniform vec2 before_texel;
uniform vec2 time; // as a float-float number

void main()
{
    vec2 at = fm_pixel() * before_texel;
#if EXTENDED
    write(add(FETCH(before, at), fm_loose_product(FETCH(rate, at), fm_four_of(time))));
#else
    write(add_fairly(FETCH(before, at), FETCH(rate, at) * time.x, step_chance));
#endif
}
