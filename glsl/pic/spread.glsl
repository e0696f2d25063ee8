// Gives each cell the field at its four corners, so that a particle needs one fetch for each component.
// The third target is for the diagnostics.

uniform sampler2D field, density;
uniform vec2 field_texel;
uniform vec2 axes; // 1 for each that there is

void main()
{
    vec2 here = fm_pixel() * field_texel, ahead = fract(here + field_texel);
    vec2 a = fm_fetch(field, here).xy * axes, b = fm_fetch(field, vec2(ahead.x, here.y)).xy * axes;
    vec2 c = fm_fetch(field, vec2(here.x, ahead.y)).xy * axes, d = fm_fetch(field, ahead).xy * axes;
    FM_TARGET(0) = vec4(a.x, b.x, c.x, d.x);
    FM_TARGET(1) = vec4(a.y, b.y, c.y, d.y);
    FM_TARGET(2) = vec4(dot(a, a), fm_fetch(density, here).xz, 0.0);
}
