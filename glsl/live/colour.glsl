// The second half of a live picture, and the one job here that fragment shaders were made for: it
// looks up each number's colour. A single row of numbers is drawn as a curve.

uniform sampler2D values, colours, solid;
uniform vec4 frame; // a factor and an offset, from the window's pixels to 0..1 across the picture
uniform vec2 scale; // likewise, from a value to 0..1 along the colours. The factor is a root, or it could underflow

const vec4 STONE = vec4(0.43, 0.43, 0.43, 1.0), PAPER = vec4(0.9, 0.9, 0.9, 1.0), INK = vec4(0.1, 0.1, 0.1, 1.0);

void main()
{
    vec2 at = fm_pixel() * frame.xy + frame.zw;
    float share = (fm_number(values, at) * scale.x) * scale.x + scale.y;
    vec4 colour = fm_fetch(colours, vec2(clamp(share, 0.0, 1.0), 0.5));
#if CURVE
    float height = (at.y - 0.02) / 0.96; // so that the scale's ends are in sight
    colour = (height - share) * (height - scale.y) > 0.0 ? PAPER : colour;
    colour = abs(height - share) < 1.5 * frame.y ? INK : colour;
#endif
    bool is_number = share < 0.0 || share >= 0.0;
    gl_FragColor = is_number && fm_fetch(solid, at).x < 0.5 ? colour : STONE;
}
