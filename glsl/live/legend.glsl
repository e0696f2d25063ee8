// Copies the window's legend, pixel for pixel. Reads past a texture find its edge, so the legend's
// blank top row fills the rest of the window.

uniform sampler2D legend;
uniform vec2 legend_texel;

void main() { FM_TARGET(0) = fm_fetch(legend, fm_pixel() * legend_texel); }
