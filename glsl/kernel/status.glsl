// Finds the worst status among 4 x 4 fragments of a kernel: 0 is finished, and a fault is more than still running.
// A 0 is never written, so that the target also remembers the earlier steps.

uniform sampler2D source;
uniform vec2 source_texel;
uniform vec2 first, last; // the texels that count

// Even packed into bytes, a worse status has no smaller byte.
vec4 worst_in_row(vec4 x, float y)
{
    return max(max(fm_fetch(source, vec2(x.x, y)), fm_fetch(source, vec2(x.y, y))),
               max(fm_fetch(source, vec2(x.z, y)), fm_fetch(source, vec2(x.w, y))));
}

void main()
{
    const vec4 centres = vec4(0.5, 1.5, 2.5, 3.5);
    vec2 corner = first + 4.0 * floor(fm_pixel());
    vec4 x = min(corner.x + centres, last.x + 0.5) * source_texel.x;
    vec4 y = min(corner.y + centres, last.y + 0.5) * source_texel.y;
    vec4 worst = max(max(worst_in_row(x, y.x), worst_in_row(x, y.y)), max(worst_in_row(x, y.z), worst_in_row(x, y.w)));
    if ((FM_PACKED == 1 ? worst.w : worst.x) == 0.0)
        discard;
    FM_TARGET(0) = worst;
}
