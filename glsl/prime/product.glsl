// Multiplying two long numbers is convolving their words, and that is multiplying their spectra.
//
// The words are real, so each pair travels as one complex number. That mixes frequency k with its mirror
// image, and the second term below is what it takes to keep them apart.

#include "fft/layers.glsl"

uniform layered a, b, less; // a is multiplied by itself, by b, or by b - less
uniform vec2 a_texel;
uniform sampler2D mixing; // (1 + exp(-2 pi i k / count)) / 4
uniform vec2 mixing_texel;
uniform float count;

mat2 of_a(vec3 place) { return fetch_layer(a, place.xy * a_texel, place.z); }

mat2 of_b(vec3 place)
{
#if OPERANDS == 1
    return of_a(place);
#elif OPERANDS == 2
    return fetch_layer(b, place.xy * a_texel, place.z);
#else
    return minus(fetch_layer(b, place.xy * a_texel, place.z), fetch_layer(less, place.xy * a_texel, place.z));
#endif
}

void main()
{
    float k = own_index();
    vec3 here = place_of(k), mirror = place_of(k > 0.0 ? count - k : 0.0);
    mat2 one = of_a(here), other = of_b(here);
    mat2 odd_parts = times(minus(one, conjugate(of_a(mirror))), minus(other, conjugate(of_b(mirror))));
    mat2 product = minus(times(one, other), times(odd_parts, from_texel(fm_fetch(mixing, fm_pixel() * mixing_texel))));

    // The inverse transform is the forward one, between two conjugates.
    FM_TARGET(0) = to_texel(conjugate(product));
}
