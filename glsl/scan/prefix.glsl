// A prefix sum, on the way down. All that comes before a texel is all before its group of four,
// which the last pass found, and those before it in the group. The LAST pass adds the texel itself.

#include "prelude/element.glsl"

uniform elements source, before;
uniform vec2 source_texel, before_texel, along;

element term(vec2 texel, bool counts)
{
    element x = fm_number(source, (texel + 0.5) * source_texel);
    return counts ? x : element(0);
}

void main()
{
    vec2 texel = floor(fm_pixel()), group = floor(texel * (1.0 - 0.75 * along));
    vec2 first = group * (1.0 + 3.0 * along);
    float place = dot(texel - first, along);
    element within = term(first, place > 0.0) + term(first + along, place > 1.0) +
                     term(first + 2.0 * along, place > 2.0);
    element own = term(texel, LAST == 1);
    WRITE_ELEMENT(fm_number(before, (group + 0.5) * before_texel) + (within + own));
}
