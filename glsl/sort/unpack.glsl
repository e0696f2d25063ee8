// The end of a bitonic sort: each key becomes an element again, in a texel of its own.

#include "prelude/element.glsl"
#include "sort/order.glsl"

uniform key_sampler source;
uniform vec2 source_texel;

void main()
{
    vec2 texel = floor(fm_pixel()), group = floor(texel * vec2(0.25, 1.0));
    float place = texel.x - 4.0 * group.x;
    keys four = fm_numbers(source, (group + 0.5) * source_texel);
    WRITE_ELEMENT(element_of(place < 2.0 ? (place < 1.0 ? four.x : four.y) : place < 3.0 ? four.z : four.w));
}
