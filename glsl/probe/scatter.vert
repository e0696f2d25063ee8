// Sends three texels to one pixel, to see whether a vertex shader can read floats and blending can add them.

attribute float fm_point;
uniform float fm_first_point;
uniform sampler2D terms;
varying vec4 term;

void main()
{
    term = texture2D(terms, vec2((fm_first_point + fm_point + 0.5) / 3.0, 0.5));
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
