// The source is a stack of layers of one size, one above the other. Each fragment adds up its own
// texel in TERMS of them.

#include "prelude/precision.glsl"

uniform sampler2D source[PLANES];
uniform vec2 source_texel;
uniform vec2 origin;  // of the target's area
uniform float stride; // in rows, from one term to the next
uniform float rows;   // of the source that count

void main()
{
    vec2 place = fm_pixel() - origin, at = place * source_texel;
    float rows_left = rows - place.y;
    numbers sum = FETCH(source, at);
    for (int term = 1; term < TERMS; term++) {
        at.y += stride * source_texel.y;
        rows_left -= stride;
        numbers next = FETCH(source, at);
        sum = add(sum, rows_left > 0.0 ? next : numbers(0.0));
    }
    write(sum);
}
