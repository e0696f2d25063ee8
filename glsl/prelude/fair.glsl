// Adding small changes to a float, step after step. A change below half of its last bit would be rounded
// away every time, and a slow body would never move. So a change is rounded up as often as its fraction of
// that bit says, and the errors cancel.

uniform float step_chance; // a number from 0 to 1 that differs at each step
uniform float fm_last_bit; // of 1.0, as a power of two

vec4 add_fairly(vec4 value, vec4 change, float chance)
{
    vec4 size = max(max(abs(value), abs(value + change)), 1e-12), last_bit = floor(log2(size)) + fm_last_bit;
    vec4 bits = change * exp2(-last_bit), whole = floor(bits);
    return value + (whole + vec4(greaterThan(bits - whole, vec4(chance)))) * exp2(last_bit);
}
