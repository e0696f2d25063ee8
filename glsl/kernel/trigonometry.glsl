// Sines and their inverses, for arguments of any size.

const float fm_pi = 3.141592654;

// What four exact products add to a number of turns, once their whole turns are dropped.
float fm_fractions(vec4 turns) { return dot(turns - floor(turns + 0.5), vec4(1.0)); }

// The turns in a huge angle, less the whole ones. 1 / 2 pi comes in digits of 12 bits, and the angle in two
// parts, so each product is exact. The large ones are whole, and drop out (Payne and Hanek).
float fm_huge_turns(float angle)
{
    const vec4 places = 1.0 / vec4(4096.0, 16777216.0, 68719476736.0, 281474976710656.0);
    const float shift = 4294967296.0; // keeps the angle's parts and the last digits in range
    const vec4 first = shift * places * vec4(651.0, 3680.0, 3513.0, 913.0);
    const vec4 second = shift * places.w * places * vec4(84.0, 2687.0, 157.0, 1524.0);
    const vec4 third = shift * places.w * places.w * places * vec4(2004.0, 3383.0, 1795.0, 1752.0);
    const float last = shift * places.w * places.w * places.w * places.x * 2646.0;
    vec2 parts = fm_parts(angle / shift);
    float turns = fm_fractions(parts.x * first) + fm_fractions(parts.x * second) + fm_fractions(parts.x * third);
    turns -= floor(turns + 0.5);
    turns += fm_fractions(parts.y * first) + fm_fractions(parts.y * second) + fm_fractions(parts.y * third);
    return turns - floor(turns + 0.5) + (parts.x + parts.y) * last;
}

// The same direction, from -pi to pi. 2 pi comes in two parts, of which the first has an exact product.
float fm_reduced(float angle)
{
    float turns = floor(angle / (2.0 * fm_pi) + 0.5);
    float rest = (angle - turns * 6.28125) * fm_one - turns * 1.935307180e-3;
#if FM_FLOAT32
    if (abs(angle) > 8192.0)
        rest = 2.0 * fm_pi * fm_huge_turns(angle);
#endif
    return fm_except(rest, !fm_is_finite(angle), fm_not_a_number());
}

// The size of an angle, or its distance from pi if that is less. The last term is what fm_pi lacks.
float fm_acute(float angle)
{
    return fm_choose(abs(angle) > 0.5 * fm_pi, (fm_pi - abs(angle)) * fm_one - 8.742278e-8, abs(angle));
}

float fm_sin(float angle)
{
    float reduced = fm_reduced(angle), x = fm_acute(reduced), square = x * x;
    float late = 1.0 / 5040.0 - square * (1.0 / 362880.0 - square * (1.0 / 39916800.0 - square / 6227020800.0));
    float size = min(x - x * square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * late)), 1.0);
    return fm_odd(size, reduced);
}

float fm_cos(float angle)
{
    float reduced = fm_reduced(angle), x = fm_acute(reduced), square = x * x;
    float late = 1.0 / 720.0 - square * (1.0 / 40320.0 - square * (1.0 / 3628800.0 - square / 479001600.0));
    float size = 1.0 - square * (1.0 / 2.0 - square * (1.0 / 24.0 - square * late));
#if FM_FLOAT32
    float left = (0.5 * fm_pi - x) * fm_one - 4.371139e-8; // near a zero, the sine of what is left keeps more digits
    size = fm_choose(left < 0.03, left - left * left * left / 6.0, size);
#endif
    return fm_choose(abs(reduced) > 0.5 * fm_pi, -size, size);
}

float fm_tan(float angle) { return fm_sin(angle) / fm_cos(angle); }

// From 0 to 1. Taylor's series is quick below tan(pi / 8), and a turn by pi / 4 brings the rest there.
float fm_small_atan(float slope)
{
    float x = fm_choose(slope > 0.4142, (slope - 1.0) / (slope + 1.0), slope), square = x * x;
    float late = 1.0 / 9.0 - square * (1.0 / 11.0 - square * (1.0 / 13.0 - square / 15.0));
    float angle = x - x * square * (1.0 / 3.0 - square * (1.0 / 5.0 - square * (1.0 / 7.0 - square * late)));
    return fm_choose(slope > 0.4142, 0.25 * fm_pi + angle, angle);
}

float fm_atan2(float y, float x)
{
    vec2 sides = vec2(min(abs(y), abs(x)), max(abs(y), abs(x)));
#if FM_FLOAT32
    sides = fm_choose(sides.y > 1e30, 0.25 * sides, sides); // or its reciprocal would count as 0
#endif
    float angle = fm_small_atan(fm_choose(sides.y == 0.0, 0.0, fm_choose(sides.x == sides.y, 1.0, sides.x / sides.y)));
    angle = fm_choose(abs(y) > abs(x), 0.5 * fm_pi - angle, angle);
    return fm_except(fm_odd(fm_choose(fm_has_minus(x), fm_pi - angle, angle), y), fm_is_nan(x), x);
}

float fm_atan(float slope) { return fm_atan2(slope, 1.0); }

// The other side of a right triangle whose longest is 1. Near 1, x * x would lose the digits that matter.
float fm_other_side(float x) { return fm_sqrt((1.0 - x) * fm_one * (1.0 + x)); }

float fm_asin(float x) { return fm_atan2(x, fm_other_side(x)); }

float fm_acos(float x) { return fm_atan2(fm_other_side(x), x); }
