// Poisson's equation, one wave at a time: each wave of charge gives the same wave of field, times a number.
// Both components of the field are real, so they travel back together as one complex Ex + i Ey.

uniform sampler2D charge, response;
uniform vec2 charge_texel;

void main()
{
    vec2 at = fm_pixel() * charge_texel, a = fm_fetch(charge, at).xy, b = fm_fetch(response, at).xy;
    FM_TARGET(0) = vec4(a.x * b + a.y * vec2(-b.y, b.x), 0.0, 0.0);
}
