// Joins two partial sums. A chip that rounds toward zero loses a little at each step of a long
// chain, always the same way, so there the chains are kept short and added up as a tree.

uniform sampler2D one, other;
uniform vec2 one_texel;

void main()
{
    vec2 at = fm_pixel() * one_texel;
#if FM_PACKED
    FM_WRITE(0, vec4(fm_number(one, at) + fm_number(other, at)));
#else
    FM_WRITE(0, fm_numbers(one, at) + fm_numbers(other, at));
#endif
}
