// Drivers claim 24 bits whatever the chip has, so measure. The operands come from a texture,
// where the compiler cannot simplify them away.

uniform sampler2D operands;
uniform vec2 operands_texel;

void main()
{
    vec4 given = fm_numbers(operands, fm_pixel() * operands_texel);
    float one = given.x, tiny = given.y, huge = given.z, infinity_or_nan = given.w;

    vec4 outcome = vec4(one + tiny,             // how many bits survive?
                        one * -1000.5,          // is the output clamped to 0..1?
                        one * huge,             // how far does the exponent go?
                        one * infinity_or_nan); // do these exist at all?
    FM_WRITE(0, outcome);
}
