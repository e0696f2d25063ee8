// What NumPy has and the kernel language lacks, written in that language. The kernel of a formula gets
// the paragraphs that it calls. Below GLSL 1.30 a uint is an int.

bool is_finite(float x) { return !isnan(x) && !isinf(x); }

// Only its reciprocal tells -0 from 0.
bool has_minus(float x) { return x < 0.0 || 1.0 / x < 0.0; }

float copy_sign(float x, float model) { return has_minus(model) ? -abs(x) : abs(x); }

// The language's mod is exact for quotients below 2^21, so a larger one is taken away in stages.
float remainder_of_sizes(float a, float b)
{
    const float STAGE = 262144.0;
    float multiple = b;
    for (int i = 0; i < 15; i++) {
        if (!(multiple * STAGE < a))
            break;
        multiple *= STAGE;
    }
    for (int i = 0; i < 16; i++) {
        a = mod(a, multiple);
        if (!(multiple > b))
            break;
        multiple /= STAGE;
    }
    return a;
}

// It has the divisor's sign.
float remainder(float a, float b)
{
    float rest = remainder_of_sizes(abs(a), abs(b));
    return copy_sign(rest > 0.0 && (a < 0.0) != (b < 0.0) ? abs(b) - rest : rest, b);
}

// The quotient may round up to a whole number, so it is the remainder that decides.
float floor_divide(float a, float b)
{
    float quotient = fm_divide(a, b);
    if (!is_finite(quotient) || abs(quotient) > 16777216.0)
        return quotient;
    float rest = remainder_of_sizes(abs(a), abs(b)), whole = round((abs(a) - rest) / abs(b));
    return copy_sign(rest > 0.0 && (a < 0.0) != (b < 0.0) ? whole + 1.0 : whole, quotient);
}

// A power of ten comes out whole, as floor(log10(x)) needs.
float log_10(float x)
{
    float rough = log(x) * 0.4342944819, whole = round(rough), power = 1.0;
    for (int i = 0; i < 10; i++)
        power *= float(i) < whole ? 10.0 : 1.0;
    return x == power ? whole : rough;
}

float hypot(float a, float b)
{
    float larger = max(abs(a), abs(b));
    if (isinf(a) || isinf(b))
        return isinf(a) ? abs(a) : abs(b);
    // Squares must stay in range, and a power of two scales without rounding.
    float scale = larger > 1e9 ? 1.0 / 4294967296.0 : larger < 1e-9 ? 4294967296.0 : 1.0;
    scale *= larger > 1e18 || larger < 1e-18 ? scale * (larger > 1.0 ? 0.25 : 65536.0) : 1.0;
    a = fm_rounded(a * scale), b = fm_rounded(b * scale);
    return fm_rounded(sqrt(a * a + b * b)) / scale;
}

float log_add_exp(float a, float b) { return a == b ? a + 0.6931471806 : max(a, b) + log1p(exp(-abs(a - b))); }

int size_of(int a) { return fm_abs(a); }
#if __VERSION__ >= 130
uint size_of(uint a) { return a; }
#endif

float sign_of(float x) { return x == 0.0 ? 0.0 : sign(x); }
int sign_of(int a) { return fm_clamp(a, -1, 1); }
#if __VERSION__ >= 130
uint sign_of(uint a) { return min(a, 1u); }
#endif

int least(int a, int b) { return fm_min(a, b); }
#if __VERSION__ >= 130
uint least(uint a, uint b) { return min(a, b); }
#endif

int greatest(int a, int b) { return fm_max(a, b); }
#if __VERSION__ >= 130
uint greatest(uint a, uint b) { return max(a, b); }
#endif

int whole_quotient(int a, int b) { return b == 0 ? 0 : fm_div(a, b); }
#if __VERSION__ >= 130
uint whole_quotient(uint a, uint b) { return b == 0u ? 0u : a / b; }
#endif

int whole_remainder(int a, int b) { return b == 0 ? 0 : fm_mod(a, b); }
#if __VERSION__ >= 130
uint whole_remainder(uint a, uint b) { return b == 0u ? 0u : a % b; }
#endif

// By squaring, for each bit of the exponent.
int whole_power(int base, int exponent)
{
    int power = 1;
    for (int bit = 0; bit < 31; bit++) {
        if (exponent % 2 == 1)
            power *= base;
        exponent /= 2;
        if (exponent <= 0)
            break;
        base *= base;
    }
    return power;
}
#if __VERSION__ >= 130
uint whole_power(uint base, uint exponent)
{
    return uint(whole_power(int(base * base), int(exponent / 2u))) * (exponent % 2u == 1u ? base : 1u);
}
#endif

#if __VERSION__ >= 130
int shift_left(int a, int count) { return uint(count) < 32u ? a << count : 0; }
uint shift_left(uint a, uint count) { return count < 32u ? a << count : 0u; }
#endif

#if __VERSION__ >= 130
int shift_right(int a, int count) { return a >> min(uint(count), 31u); }
uint shift_right(uint a, uint count) { return count < 32u ? a >> count : 0u; }
#endif

// What does not fit becomes the least int, as it does in NumPy on x86.
int to_int(float x) { return abs(x) < 2147483648.0 ? int(x) : -2147483647 - 1; }

#if __VERSION__ >= 130
uint to_uint(float x) { return x >= 0.0 && x < 4294967296.0 ? uint(x) : uint(to_int(x)); }
#endif
