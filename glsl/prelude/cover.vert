// A pass's vertex shader: one triangle large enough to cover the whole target, so that every pixel
// gets one run of the fragment shader. The scissor test then picks the part that a draw computes.

#if __VERSION__ < 130
attribute vec2 fm_corner;
uniform vec2 fm_target_size;
varying vec2 fm_pixel_centre;
#else
in vec2 fm_corner;
#endif

void main()
{
    gl_Position = vec4(fm_corner, 0.0, 1.0);
#if __VERSION__ < 130
    fm_pixel_centre = (fm_corner * 0.5 + 0.5) * fm_target_size;
#endif
}
