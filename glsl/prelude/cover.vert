// A pass's vertex shader: one triangle large enough to cover the whole target, so that every pixel
// gets one run of the fragment shader. The scissor test then picks the part that a draw computes.

attribute vec2 fm_corner;
uniform vec2 fm_target_size;
varying vec2 fm_pixel_centre;

void main()
{
    gl_Position = vec4(fm_corner, 0.0, 1.0);
    fm_pixel_centre = (fm_corner * 0.5 + 0.5) * fm_target_size;
}
