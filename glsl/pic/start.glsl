// A quiet start. Random particles would bring more noise than the waves that we want to see. So they
// are spaced evenly along x, and take vx, y and vy from sequences that fill their range as evenly as any can.

#include "prelude/divide.glsl"

uniform float width;
uniform float first_x, spacing; // the first particle's x, and the distance to the next

// A particle's number is too large for a float, so the host deals with all but its last few digits in each
// of the bases 2, 3 and 5. What its other digits contribute changes at most once in a texture.
uniform vec3 first_digits, rest_before_carry, rest_after_carry;

uniform vec2 axes; // 1 for each that there is
uniform vec2 mean_velocity;
uniform float thermal_speed;
uniform vec2 waves;      // of the ripple, along x and along y
uniform float amplitude; // of the ripple

// Van der Corput's sequence: mirror a number's digits about the point, so that 110 becomes 0.011.
float mirrored(float number, float base, int digits, float before_carry, float after_carry)
{
    float sum = 0.0, worth = 1.0;
    FM_REPEAT(digits) {
        vec2 digit_and_rest = divide(number, base);
        worth /= base;
        sum += digit_and_rest.x * worth;
        number = digit_and_rest.y;
    }
    return sum + (number > 0.0 ? after_carry : before_carry);
}

// The inverse of the normal distribution, to seven digits, with Wichura's coefficients (AS 241).
float normal(float share)
{
    float q = share - 0.5, r = 0.180625 - q * q;
    if (r >= 0.0)
        return q * (((59.10937472 * r + 159.29113202) * r + 50.434271938) * r + 3.3871327179) /
               (((67.1875636 * r + 78.757757664) * r + 17.895169469) * r + 1.0);
    r = sqrt(-log(max(min(share, 1.0 - share), 1.5e-8))) - 1.6;
    return sign(q) * (((0.17023821103 * r + 1.3067284816) * r + 2.75681539) * r + 1.4234372777) /
           ((0.12021132975 * r + 0.7370016425) * r + 1.0);
}

// A density of 1 + a cos(phase) needs each particle shifted until phase + a sin(phase) is its even one.
vec2 rippled(vec2 position)
{
    const float turn = 6.28318531;
    float even = turn * (fract(dot(waves, position) + 0.5) - 0.5), shift = 0.0;
    for (int i = 0; i < 12; i++)
        shift -= clamp((shift + amplitude * sin(even + shift)) / (1.0 + amplitude * cos(even + shift)), -0.5, 0.5);
    return fract(position + shift / turn * waves / dot(waves, waves));
}

void main()
{
    float number = floor(fm_pixel().y) * width + floor(fm_pixel().x);
    vec3 digits = first_digits + number;
    float for_vx = mirrored(digits.x, 2.0, 22, rest_before_carry.x, rest_after_carry.x);
    float for_y = mirrored(digits.y, 3.0, 14, rest_before_carry.y, rest_after_carry.y);
    float for_vy = mirrored(digits.z, 5.0, 10, rest_before_carry.z, rest_after_carry.z);
    FM_TARGET(0) = vec4(rippled(vec2(first_x + number * spacing, for_y) * axes),
                        (mean_velocity + thermal_speed * vec2(normal(for_vx), normal(for_vy))) * axes);
}
