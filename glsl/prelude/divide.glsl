// Four divisions of whole numbers that are held in floats: the quotients, and what is left.
// A rounded reciprocal may leave a quotient off by one, which its remainder then shows.
vec4 divide(vec4 whole, vec4 divisor, out vec4 remainder)
{
    vec4 quotient = floor(whole / divisor);
    remainder = whole - quotient * divisor;
    vec4 error = step(divisor, remainder) - vec4(lessThan(remainder, vec4(0.0)));
    remainder -= error * divisor;
    return quotient + error;
}

// The remainder and the quotient of one division: for an index and a texture's width, its texel.
vec2 divide(float whole, float divisor)
{
    vec4 remainder, quotient = divide(vec4(whole), vec4(divisor), remainder);
    return vec2(remainder.x, quotient.x);
}
