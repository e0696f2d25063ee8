// A grid point is a corner of four cells, and collects its share from each. The box wraps around.

uniform sampler2D corners, earlier;
uniform vec2 corners_texel;
uniform vec4 each; // what one particle adds to each channel

void main()
{
    vec2 here = fm_pixel() * corners_texel, behind = fract(here - corners_texel);
    float particles = fm_fetch(corners, here).x + fm_fetch(corners, vec2(behind.x, here.y)).y +
                      fm_fetch(corners, vec2(here.x, behind.y)).z + fm_fetch(corners, behind).w;
    FM_TARGET(0) = fm_fetch(earlier, here) + particles * each;
}
