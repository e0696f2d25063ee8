// NaN and infinity. A driver may assume that there are none, and turn x - x into 0, or !(a < b) into
// a >= b. It cannot see through a 1, a 0 and a `true` that arrive at run time.
//
// The files of glsl/kernel are a library. A kernel's shader gets the paragraphs that it needs.

uniform float fm_one, fm_nought;

#if FM_INFINITIES
uniform float fm_infinity;
#else
const float fm_infinity = 1e18;
#endif

#if FM_INFINITIES
uniform bool fm_true;
bool fm_holds(bool comparison) { return comparison == fm_true; }
#else
bool fm_holds(bool comparison) { return comparison; }
#endif

// A ?: whose arms compute something is a branch to Chromium's software renderer, and each one more in a
// loop doubles its time to compile. Here the arms are ready before the choice.
bool fm_choose(bool is_a, bool a, bool b) { return is_a ? a : b; }
int fm_choose(bool is_a, int a, int b) { return is_a ? a : b; }
float fm_choose(bool is_a, float a, float b) { return is_a ? a : b; }
vec2 fm_choose(bool is_a, vec2 a, vec2 b) { return is_a ? a : b; }
#if FM_INTEGERS
uint fm_choose(bool is_a, uint a, uint b) { return is_a ? a : b; }
#endif

// No algebra reaches inside this. A factor of fm_one would only be moved elsewhere in a product.
float fm_sealed(float x) { return fm_holds(true) ? x : fm_nought; }

bool fm_less(float a, float b) { return fm_holds(a < b * fm_one); }

bool fm_at_most(float a, float b) { return fm_holds(a <= b * fm_one); }

bool fm_equal(float a, float b) { return fm_holds(a == b * fm_one); }

float fm_not_a_number() { return fm_infinity * fm_nought; }

bool fm_is_nan(float x) { return !fm_holds(abs(x) <= fm_infinity); }

bool fm_is_finite(float x) { return fm_holds(abs(x) < fm_infinity); }

// Unlike GLSL's, these pass NaN on.
float fm_least(float a, float b) { return fm_less(a, b) || fm_is_nan(a) ? a : b; }

float fm_greatest(float a, float b) { return fm_less(b, a) || fm_is_nan(a) ? a : b; }

// The usual result, except at an edge that only a chip with infinities has.
float fm_except(float usual, bool is_edge, float at_edge) { return FM_INFINITIES == 1 && is_edge ? at_edge : usual; }

// -0 is negative too.
bool fm_has_minus(float x) { return fm_less(x, 0.0) || (FM_INFINITIES == 1 && fm_less(fm_one / x, 0.0)); }

// The result of an odd function, from its result for the size of x.
float fm_odd(float result, float x) { return fm_except(fm_choose(fm_has_minus(x), -result, result), fm_is_nan(x), x); }

// Two parts of 12 bits, so that the product of any two such parts is exact.
vec2 fm_parts(float x)
{
    float spread = 4097.0 * x + fm_nought, top = spread - (spread - x) * fm_one;
    return vec2(top, x - top * fm_one);
}

// a - x y, with every part of the product exact. So it is right even where the two nearly cancel.
float fm_minus_product(float a, float x, float y)
{
    vec2 one = fm_parts(x), other = fm_parts(y);
    a = (a - one.x * other.x) * fm_one - one.x * other.y;
    return (a * fm_one - one.y * other.x) * fm_one - one.y * other.y;
}

// GLSL's division may be off by 2.5 units in the last place, so 41 / 41 can fall short of 1. What that
// quotient leaves over corrects it, unless the parts of the product would underflow or overflow.
float fm_divide(float a, float b)
{
    float rough = fm_sealed(a / b);
#if FM_FLOAT32
    float correction = fm_minus_product(a, rough, b) / b;
    if (min(abs(a), abs(b)) > 1e-24 && fm_is_finite(correction) && correction != 0.0)
        return rough + fm_sealed(correction);
#endif
    return rough;
}
