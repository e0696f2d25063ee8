// Nothing but memory traffic: one texel in, one out.

uniform sampler2D source;
uniform vec2 source_texel;

void main()
{
    FM_TARGET(0) = fm_fetch(source, fm_pixel() * source_texel);
}
