// The second half of a live picture, and the one job here that fragment shaders were made for: it
// looks up each number's colour. A single row of numbers is drawn as a curve.

uniform sampler2D values, colours, overlay;
uniform vec2 per_pixel, corner; // from the window's pixels to 0..1 across the picture
// From a value to 0..1 along the colours. The scale itself could underflow, so it comes as its root.
uniform float root_of_scale, share_of_zero;

const vec4 STONE = vec4(0.43, 0.43, 0.43, 1.0), PAPER = vec4(0.9, 0.9, 0.9, 1.0), INK = vec4(0.1, 0.1, 0.1, 1.0);

void main()
{
    vec2 at = fm_pixel() * per_pixel + corner;
    float share = (fm_number(values, at) * root_of_scale) * root_of_scale + share_of_zero;
    vec4 colour = fm_fetch(colours, vec2(clamp(share, 0.0, 1.0), 0.5));
#if CURVE
    float height = (at.y - 0.02) / 0.96; // so that the scale's ends are in sight
    colour = (height - share) * (height - share_of_zero) > 0.0 ? PAPER : colour;
    colour = abs(height - share) < 1.5 * abs(per_pixel.y) ? INK : colour;
#endif
    bool is_number = share < 0.0 || share >= 0.0;
    vec4 over = fm_fetch(overlay, at);
    FM_TARGET(0) = (is_number ? colour : STONE) * (1.0 - over.a) + over;
}
