// A prefix sum, on the way up: the total of each four texels. The passes go `along` the rows until
// each row is one texel, and then up that column. prefix.glsl comes back down.

#include "prelude/element.glsl"

uniform elements source;
uniform vec2 source_texel, along;

element term(vec2 texel)
{
    element x = fm_number(source, (texel + 0.5) * source_texel);
    return is_element(texel) ? x : element(0);
}

void main()
{
    vec2 first = floor(fm_pixel()) * (1.0 + 3.0 * along), third = first + 2.0 * along;
    WRITE_ELEMENT((term(first) + term(first + along)) + (term(third) + term(third + along)));
}
