// Numbers on a chip with no float textures. A texel's four bytes hold one float32:
//
//     x, y   the fraction's lowest and middle 8 bits
//     z      its top 7 bits, plus 128 if the number is negative
//     w      the exponent plus 127; 0 for zero, and 255 for infinity and NaN
//
// Each step only moves the binary point or cuts at it, so a chip loses no bit that its own floats have.

#if FM_INFINITIES
uniform float fm_nan; // GLSL has no way to write it
#endif

float fm_unpack(vec4 texel)
{
    vec4 bytes = floor(255.0 * texel + 0.5);
    float positive = float(bytes.z < 128.0); // the sign's bit stands where the leading 1 belongs
    float significand = dot(bytes.xyz, vec3(1.0 / 8388608.0, 1.0 / 32768.0, 1.0 / 128.0)) + positive;
    float power = exp2(bytes.w - 127.0);
    float value = (2.0 * positive - 1.0) * significand * (bytes.w < 1.0 ? 0.0 : power);
#if FM_INFINITIES
    value = bytes.w == 255.0 && significand > 1.0 ? fm_nan : value;
#endif
    return value;
}

vec4 fm_pack(float value)
{
    // log2 is rough, so aim low, and then halve the significand if it came to 2 or more.
    float exponent = floor(clamp(log2(abs(value)) + 126.5, 1.0, 253.0));
    float significand = abs(value) * exp2(127.0 - exponent), excess = step(2.0, significand);
    vec3 shifted = significand * (1.0 - 0.5 * excess) * vec3(32768.0, 128.0, 1.0);
    vec4 bytes = vec4(floor(fract(shifted) * vec3(256.0, 256.0, 128.0)), exponent + excess);
    bytes = significand >= 1.0 ? bytes : vec4(0.0);
#if FM_INFINITIES
    // Given a plain 0, a driver takes abs(NaN) >= 0 or -abs(NaN) < 0 for true.
    bool is_nan = !(value < fm_nought || value >= -fm_nought);
    bytes = is_nan || significand >= 4.0 ? vec4(0.0, 0.0, is_nan ? 64.0 : 0.0, 255.0) : bytes;
    value = min(value, 1.0 / value); // which shows the sign of a zero too
#endif
    bytes.z += value < 0.0 ? 128.0 : 0.0;
    return bytes * (1.0 / 255.0);
}

float fm_number(sampler2D source, vec2 at) { return fm_unpack(fm_fetch(source, at)); }

// Four numbers to a texel become four panes side by side, and the compiler drops the fetches that go unused.
vec4 fm_numbers(sampler2D source, vec2 at)
{
    vec4 x = 0.25 * clamp(at.x, 0.0002, 0.9998) + vec4(0.0, 0.25, 0.5, 0.75);
    return vec4(fm_number(source, vec2(x.x, at.y)), fm_number(source, vec2(x.y, at.y)),
                fm_number(source, vec2(x.z, at.y)), fm_number(source, vec2(x.w, at.y)));
}

// A shader that writes several numbers is compiled and drawn once for each. This one keeps FM_PART.
#define FM_WRITE(target, four) if (target == FM_PART / 4) FM_TARGET(0) = fm_pack((four)[FM_PART - FM_PART / 4 * 4])
