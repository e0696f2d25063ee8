// A grid larger than a texture is cut into tiles. Each has a border of one texel, which this fills
// from the next tile's edge after every step.

uniform sampler2D state[TARGETS];
uniform vec2 state_texel, shift;

void main()
{
    vec2 at = (fm_pixel() + shift) * state_texel;
    FM_WRITE(0, fm_numbers(state[0], at));
    FM_WRITE(1, fm_numbers(state[1], at));
#if TARGETS == 3
    FM_WRITE(2, vec4(fm_number(state[2], at)));
#else
    FM_WRITE(2, fm_numbers(state[2], at));
    FM_WRITE(3, fm_numbers(state[3], at));
    FM_WRITE(4, fm_numbers(state[4], at));
    FM_WRITE(5, fm_numbers(state[5], at));
#endif
}
