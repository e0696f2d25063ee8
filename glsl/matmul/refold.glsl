// A narrow matrix is stored with `run` rows side by side, and a wide one with each row broken into
// runs of that length. This copies a block out of one of its tiles (UNFOLD), or back in.

uniform sampler2D source;
uniform vec2 source_texel;
uniform float narrow, run;
uniform float spacing;   // from one row of the matrix to the next: across if narrow, or else up
uniform float first_row; // of this tile, where the block starts
uniform float tile_height;
uniform vec2 corner, extent; // of the block, as column and row counted from that row of texels

void main()
{
#if UNFOLD
    vec2 element = corner + floor(fm_pixel());
    float carry = fm_quotient(narrow > 0.0 ? element.y : element.x, run);
    vec2 from = narrow > 0.0 ? vec2(element.x + (element.y - carry * run) * spacing, carry)
                             : vec2(element.x - carry * run, element.y * spacing + carry);
    from.y += first_row;
    if (from.y < 0.0 || from.y >= tile_height)
        discard;
#else
    vec2 texel = floor(fm_pixel()) - vec2(0.0, first_row);
    float row = fm_quotient(narrow > 0.0 ? texel.x : texel.y, spacing);
    vec2 from = narrow > 0.0 ? vec2(texel.x - row * spacing, texel.y * run + row)
                             : vec2((texel.y - row * spacing) * run + texel.x, row);
    from -= corner;
    if (any(lessThan(from, vec2(0.0))) || any(greaterThanEqual(from, extent)))
        discard;
#endif
    FM_TARGET(0) = fm_fetch(source, (from + 0.5) * source_texel);
}
