// The start of a bitonic sort: four elements go into a texel, in order.

#include "prelude/element.glsl"
#include "sort/order.glsl"

uniform elements source;
uniform vec2 source_texel;

key take(vec2 at, bool counts)
{
    key x = key_of(fm_number(source, at));
    return counts ? x : LAST;
}

void main()
{
    vec2 first = floor(fm_pixel()) * vec2(4.0, 1.0), at = (first + 0.5) * source_texel;
    vec2 x = vec2(source_texel.x, 0.0);
    bvec4 counts = lessThan(vec4(0.0, 1.0, 2.0, 3.0), vec4(row_length(first.y) - first.x));
    keys four = keys(take(at, counts.x), take(at + x, counts.y), take(at + 2.0 * x, counts.z),
                     take(at + 3.0 * x, counts.w));
    four = keep(UPPER_OF_PAIRS, four, four.yxwz);
    four = keep(UPPER_PAIR, four, four.wzyx);
    WRITE(keep(UPPER_OF_PAIRS, four, four.yxwz));
}
