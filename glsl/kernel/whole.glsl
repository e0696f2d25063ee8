// Whole numbers.
//
// The files of glsl/kernel are templates. A line that starts with //@ begins a section, and
// src/array/kernel/shader.c picks the sections that a kernel needs and fills in each ${blank}.

//@ real integers
#define fm_whole int
#define fm_whole2 ivec2

// The remainder and the floored quotient, whichever way the chip rounds its own.
ivec2 fm_divide(int a, int b)
{
    int q = a / b, r = a - q * b;
    return (b > 0 ? r < 0 : r > 0) ? ivec2(r + b, q - 1) : ivec2(r, q);
}

//@ real fm_div
int fm_mod(int a, int b) { return fm_divide(a, b).x; }
int fm_div(int a, int b) { return fm_divide(a, b).y; }

//@ floats for integers
// This chip keeps an int in a float, and converting to one costs instructions.
#define fm_whole float
#define fm_whole2 vec2

// The remainder and the floored quotient, for a >= 0 and b > 0. A rounded reciprocal may leave q off by one.
vec2 fm_divide(float a, float b)
{
    float q = floor((a + 0.5) / b), r = a - q * b;
    float error = float(r >= b) - float(r < 0.0);
    return vec2(r - error * b, q + error);
}

//@ float fm_div
// The first guess is short, so that no product passes `a`, and all stay exact.
vec2 fm_divide_any(int a, int b)
{
    float size = abs(float(b)), guess = floor(abs(float(a)) / size * 0.999);
    vec2 result = fm_divide(abs(float(a)) - guess * size, size) + vec2(0.0, guess);
    if ((a < 0) != (b < 0))
        result = result.x > 0.0 ? vec2(size - result.x, -1.0 - result.y) : -result;
    return b < 0 ? vec2(-result.x, result.y) : result;
}

int fm_mod(int a, int b) { return int(fm_divide_any(a, b).x); }
int fm_div(int a, int b) { return int(fm_divide_any(a, b).y); }

//@ fm_min
int fm_min(int a, int b) { return a < b ? a : b; }
int fm_max(int a, int b) { return a > b ? a : b; }
int fm_abs(int a) { return a < 0 ? -a : a; }
int fm_clamp(int a, int least, int most) { return fm_min(fm_max(a, least), most); }

