// One stage of Stockham's fast Fourier transform. It joins RADIX short transforms into one that is RADIX
// times as long. A fragment gathers just its own element, so the results end up in order.
//
// Complex numbers fill a tile row by row, in the array's C order. Where an axis runs ACROSS_TILES, each
// short transform may lie in a different one.

#include "prelude/divide.glsl"

uniform vec2 source_texel;
uniform float width;

// In elements, and each at most a tile: a step along the axis, a short transform, a long one, the whole axis.
uniform vec4 spans;
uniform float long_length, longs_in_axis;
uniform float direction; // 1, or -1 for the inverse

#if ACROSS_TILES
uniform sampler2D source[RADIX];
uniform float starts[RADIX]; // where this tile's terms begin in each
uniform vec2 first_twiddle;  // of this tile's first element
#else
uniform sampler2D source;
uniform vec2 to_next; // from an element of one short transform to the same of the next, in texels
#endif

// Sines on a GPU are rough, so the powers of exp(-2 pi i / long_length) come from a table. Power p is the
// product of row p % width in its first column and row p / width in its second.
uniform sampler2D roots;
uniform vec2 roots_texel;

vec2 times(vec2 a, vec2 b) { return a.x * b + a.y * vec2(-b.y, b.x); }

// GLSL before 4.00 picks a sampler from an array only by a constant.
#define TERM(i) terms[i] = fm_numbers(source[i], (divide(first + starts[i], width) + 0.5) * source_texel).xy;

void main()
{
    vec2 pixel = floor(fm_pixel());
    vec4 within, which = divide(vec4(pixel.y * width + pixel.x), spans, within);
    float first = which.w * spans.w + (which.z - which.w * longs_in_axis) * spans.y + within.y;
    float power = which.x - which.z * long_length;
    vec4 column, row = divide(vec4(first, power, 0.0, 0.0), vec4(width), column);

    vec2 twiddle = times(fm_numbers(roots, vec2(0.25, (column.y + 0.5) * roots_texel.y)).xy,
                         fm_numbers(roots, vec2(0.75, (row.y + 0.5) * roots_texel.y)).xy);
    vec2 terms[RADIX];
#if ACROSS_TILES
    twiddle = times(twiddle, first_twiddle);
    TERM(0) TERM(1)
#if RADIX >= 3
    TERM(2)
#endif
#if RADIX >= 4
    TERM(3)
#endif
#if RADIX >= 5
    TERM(4)
#endif
#if RADIX >= 7
    TERM(5) TERM(6)
#endif
#if RADIX >= 11
    TERM(7) TERM(8) TERM(9) TERM(10)
#endif
#if RADIX >= 13
    TERM(11) TERM(12)
#endif
#else
    vec2 at = vec2(column.x, row.x) + 0.5;
    for (int i = 0; i < RADIX; i++) {
        terms[i] = fm_numbers(source, at * source_texel).xy;
        at += to_next;
        at += step(width, at.x) * vec2(-width, 1.0);
    }
#endif
    twiddle.y *= direction;

    // The sum of terms[i] * twiddle^i, by Horner's rule.
    vec2 sum = terms[RADIX - 1];
    for (int i = RADIX - 2; i >= 0; i--)
        sum = terms[i] + times(twiddle, sum);
    FM_WRITE(0, vec4(sum, 0.0, 0.0));
}
