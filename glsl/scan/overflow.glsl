// Integers wrap round within a prefix sum, which does no harm unless one of the results did. This marks those.

#include "prelude/element.glsl"

uniform elements source, sums;
uniform vec2 source_texel;

void main()
{
    vec2 at = fm_pixel() * source_texel;
    uint own = fm_number(source, at), sum = fm_number(sums, at);
    bool overflows = TYPE == UINT32 ? sum < own : int(((sum - own) ^ sum) & (own ^ sum)) < 0;
    WRITE_ELEMENT(overflows && is_element(floor(fm_pixel())));
}
