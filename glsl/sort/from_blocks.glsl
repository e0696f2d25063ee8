// The end of a merge sort: each key becomes an element again, in a texel of its own.

#include "prelude/element.glsl"

uniform usampler2DArray blocks;
uniform int first_row; // of the target's tile

void main()
{
    int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y) + first_row;
    uvec4 four = texelFetch(blocks, ivec3(x >> 5, y, x >> 2 & 7), 0);
    uvec2 two = (x & 2) == 0 ? four.xy : four.zw;
    WRITE_ELEMENT(element_of((x & 1) == 0 ? two.x : two.y));
}
