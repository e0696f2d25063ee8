// Adds up each 4 x 4 texels into one. Repeated, that sums a texture as a tree, whose rounding error
// grows only with its depth.

uniform sampler2D source;
uniform vec2 source_texel;
uniform vec2 corner, extent; // of the part of the source that counts

// Texels past the extent may hold anything, even NaN, so they are passed over, not multiplied by 0.
vec4 add_four(vec4 a, vec4 b, vec4 c, vec4 d, vec3 room)
{
    const vec4 none = vec4(0.0);
    return (a + (room.x < 0.0 ? none : b)) + ((room.y < 0.0 ? none : c) + (room.z < 0.0 ? none : d));
}

vec4 add_row(vec2 at, vec3 room)
{
    vec2 x = vec2(source_texel.x, 0.0), second = at + x, third = second + x;
    return add_four(fm_numbers(source, at), fm_numbers(source, second), fm_numbers(source, third),
                    fm_numbers(source, third + x), room);
}

void main()
{
    vec2 first = 4.0 * floor(fm_pixel()) + 0.5, room = extent - first;
    vec3 across = room.x - vec3(1.0, 2.0, 3.0), up = room.y - vec3(1.0, 2.0, 3.0);
    vec2 at = (corner + first) * source_texel, y = vec2(0.0, source_texel.y), second = at + y, third = second + y;
    FM_WRITE(0, add_four(add_row(at, across), add_row(second, across), add_row(third, across),
                            add_row(third + y, across), up));
}
