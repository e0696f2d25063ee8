// Whole numbers. Before GLSL 1.30 a chip keeps them in floats, which are exact up to FM_EXACT.

// NVIDIA's driver 580 takes -abs(i) to be below every negative constant.
int fm_size(int i) { return fm_choose(i < 0, -i, i); }

#if FM_INTEGERS
bool fm_sum_overflows(int a, int b) { return ((a ^ (a + b)) & (b ^ (a + b))) < 0; }
#else
bool fm_sum_overflows(float a, float b) { return abs(a + b) >= FM_EXACT; }
#endif

#if FM_INTEGERS
bool fm_difference_overflows(int a, int b) { return ((a ^ b) & (a ^ (a - b))) < 0; }
#else
bool fm_difference_overflows(float a, float b) { return abs(a - b) >= FM_EXACT; }
#endif

#if FM_INTEGERS
// A product that wrapped is off by a multiple of 2^32, and one of floats by far less.
bool fm_product_overflows(int a, int b) { return abs(float(a) * float(b) - float(a * b)) > 1e9; }
#else
bool fm_product_overflows(float a, float b) { return abs(a * b) >= FM_EXACT; }
#endif

// Chips multiply by a rounded reciprocal, so that 7 / 7 may fall just short of 1. The half keeps a
// quotient clear of that edge, while `a` is well within the exact range.
float fm_small_quotient(float a, float b) { return floor((a + 0.5) / b); }

#if FM_INTEGERS
// Each guess is a little short, and the second by no more than one.
uint fm_quotient(uint a, uint b)
{
    float share = 0.999999 / float(b);
    uint most = uint(float(a) * share), rest = a - most * b, more = uint(float(rest) * share);
    return most + more + uint(rest - more * b >= b);
}
#else
// The first guess is short, so that no product passes `a`. The second may be off by one.
float fm_quotient(float a, float b)
{
    float most = floor(a / b * 0.999), rest = a - most * b, more = fm_small_quotient(rest, b);
    rest -= more * b;
    return most + more + float(rest >= b) - float(rest < 0.0);
}
#endif

float fm_truncated(float x) { return sign(x) * floor(abs(x)); }

// a less a whole number of b. The products are exact, and so is the result while a / b < 2^21.
float fm_take_away(float a, float b)
{
#if FM_FLOAT32
    return fm_minus_product(a, floor(a / b), b);
#else
    return a - floor(a / b) * b;
#endif
}

// NumPy's mod, which has the sign of y.
float fm_remainder(float x, float y)
{
    float a = abs(x), b = abs(y), scale = 1.0;
#if FM_FLOAT32
    if (b > 1e30) // too large to split into parts
        a /= 65536.0, b /= 65536.0, scale = 65536.0;
    a = fm_choose(a > 1e15 * b, 0.0, fm_take_away(a, b)); // past that, the last bit of x spans many y
#endif
    float rest = fm_take_away(a, b);
    rest = scale * clamp(fm_choose(rest < 0.0, rest + b, fm_choose(rest >= b, rest - b, rest)), 0.0, b);
    rest = fm_choose(fm_less(abs(x), abs(y)), abs(x), rest);
    rest = fm_choose(rest > 0.0 && (x < 0.0) != (y < 0.0), abs(y) - rest, rest);
    return fm_except(fm_choose(y < 0.0, -rest, rest), !fm_is_finite(x) || !fm_less(0.0, abs(y)), fm_not_a_number());
}
