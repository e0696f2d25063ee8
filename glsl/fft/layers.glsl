// A fragment can write several targets, but only its own place in each. So a long list is cut into equal
// parts, and those are the layers of one texture, each filled row by row.

#include "prelude/complex.glsl"
#include "prelude/divide.glsl"

uniform float row_length, layer_length; // in elements
uniform float layer_count;

#if __VERSION__ >= 130
#define layered sampler2DArray
mat2 fetch_layer(layered list, vec2 at, float layer) { return from_texel(textureLod(list, vec3(at, layer), 0.0)); }
#else
#define layered sampler3D
mat2 fetch_layer(layered list, vec2 at, float layer) { return from_texel(texture3D(list, vec3(at, (layer + 0.5) / layer_count))); }
#endif

float own_index() { return floor(fm_pixel().y) * row_length + floor(fm_pixel().x); }

// The centre of an element's texel, and its layer.
vec3 place_of(float index)
{
    vec2 within = divide(index, layer_length);
    return vec3(divide(within.x, row_length) + 0.5, within.y);
}
