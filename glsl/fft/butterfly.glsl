// stage.glsl in float-float arithmetic, which is too dear to repeat for each element. So a fragment makes a
// whole butterfly: it reads RADIX elements, and writes RADIX, one to each layer.

#include "fft/layers.glsl"

#if FIRST
uniform sampler2D source;
#else
uniform layered source;
#endif
uniform vec2 source_texel;
uniform float spacing; // of a butterfly's inputs

uniform sampler2D twiddles;
uniform vec2 twiddles_texel;
uniform float first_twiddle; // this stage's, in that table

uniform vec2 to_next_input, to_next_twiddle; // in texels
uniform vec4 roots[RADIX]; // the powers of exp(-2 pi i / RADIX)

mat2 x[RADIX];

vec2 step_by(vec2 at, vec2 move)
{
    at += move;
    return at + step(row_length, at.x) * vec2(-row_length, 1.0);
}

void read_inputs()
{
    vec2 split = divide(own_index(), spacing); // the place in a block, and the block, which is a frequency
    vec3 place = place_of(split.y * spacing * float(RADIX) + split.x);
    vec2 at = place.xy, twiddle_at = divide(first_twiddle + split.y, row_length) + 0.5;
    for (int i = 0; i < RADIX; i++) {
#if FIRST
        x[i] = from_texel(fm_fetch(source, at * source_texel));
#else
        x[i] = fetch_layer(source, at * source_texel, place.z);
        if (i > 0) {
            x[i] = times(x[i], from_texel(fm_fetch(twiddles, twiddle_at * twiddles_texel)));
            twiddle_at = step_by(twiddle_at, to_next_twiddle);
        }
#endif
        at = step_by(at, to_next_input);
    }
}

void transform_two(inout mat2 a, inout mat2 b)
{
    mat2 sum = plus(a, b);
    b = minus(a, b);
    a = sum;
}

void transform_four(inout mat2 a, inout mat2 b, inout mat2 c, inout mat2 d)
{
    transform_two(a, c);
    transform_two(b, d);
    transform_two(a, b);
    d = -times_i(d);
    transform_two(c, d);
    mat2 second = c;
    c = b;
    b = second;
}

#if RADIX == 8
void transform(out mat2 y[RADIX])
{
    for (int i = 0; i < 4; i++)
        transform_two(x[i], x[i + 4]);
    mat2 half_root_two = from_texel(roots[1]);
    x[5] = times_real_part(minus(x[5], times_i(x[5])), half_root_two);
    x[6] = -times_i(x[6]);
    x[7] = -times_real_part(plus(x[7], times_i(x[7])), half_root_two);
    transform_four(x[0], x[1], x[2], x[3]);
    transform_four(x[4], x[5], x[6], x[7]);
    for (int i = 0; i < 4; i++) {
        y[2 * i] = x[i];
        y[2 * i + 1] = x[i + 4];
    }
}
#elif RADIX == 2 || RADIX == 4
void transform(out mat2 y[RADIX])
{
#if RADIX == 2
    transform_two(x[0], x[1]);
#else
    transform_four(x[0], x[1], x[2], x[3]);
#endif
    for (int i = 0; i < RADIX; i++)
        y[i] = x[i];
}
#else
// With an odd radix, opposite inputs meet the same cosine and opposite sines.
void transform(out mat2 y[RADIX])
{
    y[0] = x[0];
    for (int i = 1; i <= RADIX / 2; i++) {
        transform_two(x[i], x[RADIX - i]);
        y[0] = plus(y[0], x[i]);
    }
    for (int k = 1; k <= RADIX / 2; k++) {
        y[k] = plus(x[0], times_real_part(x[1], from_texel(roots[k])));
        y[RADIX - k] = times_imaginary_part(x[RADIX - 1], from_texel(roots[k]));
        for (int i = 2; i <= RADIX / 2; i++) {
            mat2 root = from_texel(roots[i * k - i * k / RADIX * RADIX]);
            y[k] = plus(y[k], times_real_part(x[i], root));
            y[RADIX - k] = plus(y[RADIX - k], times_imaginary_part(x[RADIX - i], root));
        }
        transform_two(y[k], y[RADIX - k]);
    }
}
#endif

void main()
{
    mat2 y[RADIX];
    read_inputs();
    transform(y);
    FM_TARGET(0) = to_texel(y[0]);
    FM_TARGET(1) = to_texel(y[1]);
#if RADIX > 2
    FM_TARGET(2) = to_texel(y[2]);
#endif
#if RADIX > 3
    FM_TARGET(3) = to_texel(y[3]);
#endif
#if RADIX > 4
    FM_TARGET(4) = to_texel(y[4]);
#endif
#if RADIX > 5
    FM_TARGET(5) = to_texel(y[5]);
    FM_TARGET(6) = to_texel(y[6]);
#endif
#if RADIX > 7
    FM_TARGET(7) = to_texel(y[7]);
#endif
}
