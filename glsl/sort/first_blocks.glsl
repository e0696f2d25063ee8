// The start of a merge sort: 32 elements become one sorted block. A sorted run followed by another in
// reverse is bitonic, so each round doubles the runs.

#include "prelude/element.glsl"
#include "sort/block.glsl"

uniform elements source;
uniform int first_row; // of the source's tile

uint take(int x)
{
    ivec2 at = ivec2(32 * int(gl_FragCoord.x) + x, int(gl_FragCoord.y) - first_row);
    uint key = key_of(texelFetch(source, ivec2(min(at.x, int(extent.x) - 1), at.y), 0).x);
    return float(at.x) < row_length(float(at.y)) ? key : LAST;
}

uvec4 sort_4(int x)
{
    uvec2 one = uvec2(take(x), take(x + 1)), other = uvec2(take(x + 2), take(x + 3));
    uvec4 a = uvec4(min(one, other), max(one, other)).xzwy;
    finish(a);
    return a;
}

void sort_8(int x, out uvec4 a, out uvec4 b)
{
    a = sort_4(x), b = sort_4(x + 4).wzyx;
    finish(a, b);
}

void sort_16(int x, out uvec4 a, out uvec4 b, out uvec4 c, out uvec4 d)
{
    sort_8(x, a, b); sort_8(x + 8, d, c);
    c = c.wzyx, d = d.wzyx;
    finish(a, b, c, d);
}

void main()
{
    uvec4 a, b, c, d, e, f, g, h;
    sort_16(0, a, b, c, d); sort_16(16, e, f, g, h);
    write_block(a, b, c, d, h.wzyx, g.wzyx, f.wzyx, e.wzyx);
}
