// One stage of Stockham's fast Fourier transform. It joins RADIX short transforms into one that is RADIX
// times as long. A fragment gathers just its own element, so the results end up in order.
//
// Complex numbers fill the texture row by row, in the array's C order.

#include "prelude/divide.glsl"

uniform sampler2D source;
uniform vec2 source_texel;
uniform float width;

// In elements of the array: a step along the axis, a short transform, a long one, and the whole axis.
uniform vec4 spans;
uniform vec3 counts;  // the long transform's length, and how many fit the axis; and 1, or -1 for the inverse
uniform vec2 to_next; // from an element of one short transform to the same of the next, in texels

// Sines on a GPU are rough, so the powers of exp(-2 pi i / n) come from a table. Power p is the product
// of row p % width in its first column and row p / width in its second.
uniform sampler2D roots;
uniform vec2 roots_texel;

vec2 times(vec2 a, vec2 b) { return a.x * b + a.y * vec2(-b.y, b.x); }

void main()
{
    vec2 pixel = floor(fm_pixel());
    vec4 within, which = divide(vec4(pixel.y * width + pixel.x), spans, within);
    float first = which.w * spans.w + (which.z - which.w * counts.y) * spans.y + within.y;
    float power = (which.x - which.z * counts.x) * counts.y;
    vec4 column, row = divide(vec4(first, power, 0.0, 0.0), vec4(width), column);

    vec2 twiddle = times(fm_numbers(roots, vec2(0.25, (column.y + 0.5) * roots_texel.y)).xy,
                         fm_numbers(roots, vec2(0.75, (row.y + 0.5) * roots_texel.y)).xy);
    twiddle.y *= counts.z;

    vec2 terms[RADIX], at = vec2(column.x, row.x) + 0.5;
    for (int i = 0; i < RADIX; i++) {
        terms[i] = fm_numbers(source, at * source_texel).xy;
        at += to_next;
        at += step(width, at.x) * vec2(-width, 1.0);
    }
    // The sum of terms[i] * twiddle^i, by Horner's rule.
    vec2 sum = terms[RADIX - 1];
    for (int i = RADIX - 2; i >= 0; i--)
        sum = terms[i] + times(twiddle, sum);
    FM_WRITE(0, vec4(sum, 0.0, 0.0));
}
