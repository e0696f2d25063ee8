// Roots, powers and logarithms, to within a few units in the last place. The driver's exp2 is relied
// on only for whole powers, and its log2 only for a rough answer.

// One step of Newton's method.
float fm_sqrt(float x)
{
    float root = sqrt(x);
    return fm_except(0.5 * (root + x / (root * fm_one)), !fm_less(0.0, x) || !fm_is_finite(x),
                     fm_choose(fm_less(x, 0.0), fm_not_a_number(), x));
}

float fm_inversesqrt(float x) { return 1.0 / fm_sqrt(x); }

// e^x - 1 by Taylor's series, for x up to 0.35 in size.
float fm_small_expm1(float x)
{
    return x + x * x * (1.0 / 2.0 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0 + x * (1.0 / 720.0 + x / 5040.0)))));
}

// x times 2^power, where 2^power alone might overflow.
float fm_scaled(float x, float power)
{
    return fm_choose(power > 64.0, 4.0 * x, x) * exp2(fm_choose(power > 64.0, power - 2.0, power));
}

// e^x is (1 + first) 2^second. ln 2 comes in two parts, of which the first has an exact product.
vec2 fm_exp_parts(float x)
{
    x = clamp(x, -120.0, 120.0);
    float power = floor(x * 1.442695041 + 0.5);
    return vec2(fm_small_expm1((x - power * 0.693359375) * fm_one + power * 2.121944401e-4), power);
}

float fm_exp(float x)
{
    vec2 parts = fm_exp_parts(x);
    return fm_except(fm_scaled(1.0 + parts.x, parts.y), fm_is_nan(x), x);
}

float fm_exp2(float x)
{
    float held = clamp(x, -170.0, 170.0), power = floor(held + 0.5);
    return fm_except(fm_scaled(1.0 + fm_small_expm1((held - power) * 0.6931471806), power), fm_is_nan(x), x);
}

float fm_expm1(float x)
{
    vec2 parts = fm_exp_parts(x);
    float scale = exp2(parts.y), less_one = (scale - 1.0) * fm_one;
    return fm_except(fm_choose(parts.y > 30.0, fm_scaled(1.0 + parts.x, parts.y), scale * parts.x + less_one),
                     !fm_less(0.0, abs(x)), x);
}

// log(1 + x) is 2 atanh(s). Its series is arranged so that x, which is exact, leads. For x from -0.3 to 0.42.
float fm_small_log1p(float x)
{
    float s = x / (2.0 + x), square = s * s, second = 0.5 * x * x;
    float rest = square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0 + square * (2.0 / 9.0))));
    return x - (second - s * (second + rest)) * fm_one;
}

// log x is first + second ln 2.
vec2 fm_log_parts(float x)
{
    const float two_to_64 = 18446744073709551616.0;
    float shift = fm_choose(x > 1e19, 64.0, x < 1e-19 ? -64.0 : 0.0);
    x = fm_choose(x > 1e19, x / two_to_64, fm_choose(x < 1e-19, x * two_to_64, x));
    float power = floor(log2(x) + 0.5);
    return vec2(fm_small_log1p((x * exp2(-power) - 1.0) * fm_one), power + shift);
}

float fm_log_at_edges(float usual, float x)
{
    float at_edge = fm_choose(fm_less(0.0, x), x, fm_choose(fm_equal(x, 0.0), -fm_infinity, fm_not_a_number()));
    return fm_except(usual, !fm_less(0.0, x) || !fm_is_finite(x), at_edge);
}

float fm_log(float x) { return fm_log_at_edges(dot(fm_log_parts(x), vec2(1.0, 0.6931471806)), x); }

float fm_log2(float x) { return fm_log_at_edges(dot(fm_log_parts(x), vec2(1.442695041, 1.0)), x); }

float fm_log1p(float x) { return fm_choose(fm_less(abs(x), 0.29), fm_small_log1p(x), fm_log(1.0 + x)); }

// For a whole power up to 15, by squaring, so that 10^3 is just 1000.
float fm_small_power(float x, float power)
{
    vec4 bits = fract(power * vec4(1.0 / 2.0, 1.0 / 4.0, 1.0 / 8.0, 1.0 / 16.0));
    float square = x * x, fourth = square * square;
    return (bits.x < 0.5 ? 1.0 : x) * (bits.y < 0.5 ? 1.0 : square) * (bits.z < 0.5 ? 1.0 : fourth) *
           fm_choose(bits.w < 0.5, 1.0, fourth * fourth);
}

float fm_pow(float x, float y)
{
    bool is_whole = fm_equal(floor(y), y), is_odd = is_whole && fm_less(floor(0.5 * y), 0.5 * y);
    float size = fm_exp2(y * fm_log2(abs(x)));
#if FM_FLOAT32
    size = fm_choose(is_whole && fm_less(abs(y - 7.5), 8.0), fm_small_power(abs(x), y), size);
#else
    size = x == 0.0 && y > 0.0 ? 0.0 : size;
#endif
    size = fm_equal(y, 0.0) || fm_equal(abs(x), 1.0) ? 1.0 : size;
    return fm_except(fm_choose(is_odd && fm_has_minus(x), -size, size), !is_whole && fm_less(x, 0.0) && fm_is_finite(x),
                     fm_not_a_number());
}

// Half of e^x, which is finite a little longer than e^x.
float fm_half_exp(float x)
{
    vec2 parts = fm_exp_parts(x);
    return fm_scaled(1.0 + parts.x, parts.y - 1.0);
}

float fm_sinh(float x)
{
    float grown = fm_expm1(abs(x));
    return fm_odd(fm_choose(abs(x) > 15.0, fm_half_exp(abs(x)), 0.5 * (grown + grown / (grown + 1.0))), x);
}

float fm_cosh(float x)
{
    float most = fm_half_exp(abs(x));
    return fm_except(most + 0.25 / most, fm_is_nan(x), x);
}

float fm_tanh(float x)
{
    float grown = fm_expm1(2.0 * min(abs(x), 10.0));
    return fm_odd(fm_choose(abs(x) > 9.1, 1.0, grown / (grown + 2.0)), x);
}

// For a large x, this and acosh are log(2x).
float fm_asinh(float x)
{
    float a = abs(x), result = fm_log1p(fm_choose(a > 1e9, a, a + a * a / (1.0 + fm_sqrt(1.0 + a * a))));
    return fm_odd(fm_choose(a > 1e9, result + 0.6931471806, result), x);
}

float fm_acosh(float x)
{
    float over = (x - 1.0) * fm_one, result = fm_log1p(fm_choose(x > 1e9, x, over + fm_sqrt(over * (2.0 + over))));
    return fm_except(fm_choose(x > 1e9, result + 0.6931471806, result), !fm_at_most(1.0, x), fm_not_a_number());
}

float fm_atanh(float x)
{
    float a = abs(x);
    return fm_except(fm_odd(0.5 * fm_log1p(2.0 * a / (1.0 - a)), x), fm_less(1.0, a), fm_not_a_number());
}

// Taylor's series below 1, and above it formula 7.1.26 of Abramowitz and Stegun.
float fm_erf(float x)
{
    float a = min(abs(x), 5.0), square = a * a, t = 1.0 / (1.0 + 0.3275911 * a);
    float late = 1.0 / 1320.0 - square * (1.0 / 9360.0 - square * (1.0 / 75600.0 - square * (1.0 / 685440.0 - square / 6894720.0)));
    float series = 1.0 - square * (1.0 / 3.0 - square * (1.0 / 10.0 - square * (1.0 / 42.0 - square * (1.0 / 216.0 - square * late))));
    float tail = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return fm_odd(fm_choose(a < 1.0, 1.128379167 * a * series, 1.0 - tail * fm_exp(-square)), x);
}
