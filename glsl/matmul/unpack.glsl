// Spreads one render target's finished sums over its band of rows of C, one element to a texel.

uniform sampler2D sums;
uniform vec2 sums_texel;
uniform vec2 origin;    // the band's first element in C's texture
uniform float channels; // columns of C in a texel of the sums: 1 or 4
uniform float fold;     // pixel rows that one row of C takes there: 1 or 2

void main()
{
    vec2 place = floor(fm_pixel()) - origin;
    float group = fm_quotient(place.x, channels);
    float channel = place.x - group * channels;
    float x = fm_quotient(group, fold);
    float y = place.y * fold + (group - x * fold);

    vec4 four = fm_fetch(sums, (vec2(x, y) + 0.5) * sums_texel);
#if FM_PACKED
    FM_TARGET(0) = four; // the bytes of one number
#else
    // A dot product with a mask would be shorter, but would spread a NaN to its neighbours.
    vec2 two = channel < 1.5 ? four.xy : four.zw;
    FM_TARGET(0) = vec4(fract(channel / 2.0) < 0.25 ? two.x : two.y);
#endif
}
