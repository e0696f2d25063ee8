// A fragment can write several targets, but only its own place in each. So a long list is cut into equal
// parts, and those are the layers of one texture, each filled row by row.

#include "prelude/complex.glsl"
#include "prelude/divide.glsl"

uniform vec3 stack; // the width, the elements in a layer, and the layers

#if __VERSION__ >= 130
#define layered sampler2DArray
mat2 fetch_layer(layered list, vec2 at, float layer) { return from_texel(textureLod(list, vec3(at, layer), 0.0)); }
#else
#define layered sampler3D
mat2 fetch_layer(layered list, vec2 at, float layer) { return from_texel(texture3D(list, vec3(at, (layer + 0.5) / stack.z))); }
#endif

float own_index() { return floor(fm_pixel().y) * stack.x + floor(fm_pixel().x); }

// The centre of an element's texel, and its layer.
vec3 place_of(float index)
{
    vec2 within = divide(index, stack.y);
    return vec3(divide(within.x, stack.x) + 0.5, within.y);
}
