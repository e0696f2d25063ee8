// A volume in a plain texture: its slices lie side by side, in rows of so many `columns`.

uniform sampler2D volume;
uniform vec2 volume_texel;
uniform vec3 size;
uniform float columns;

vec4 voxel(sampler2D source, vec3 at)
{
    at = clamp(at, vec3(0.0), size - 1.0);
    float row = fm_quotient(at.z, columns);
    return fm_fetch(source, (vec2(at.z - row * columns, row) * size.xy + at.xy + 0.5) * volume_texel);
}

// The one that this fragment draws.
vec3 own_voxel()
{
    vec2 pixel = floor(fm_pixel()), slot = vec2(fm_quotient(pixel.x, size.x), fm_quotient(pixel.y, size.y));
    return vec3(pixel - slot * size.xy, slot.y * columns + slot.x);
}
