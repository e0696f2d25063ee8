// Gravity as the textbook has it: a fragment is a body, and adds up the pull of the others.
// Start here, then read group.glsl.

#include "nbody/slice.glsl"

uniform sampler2D bodies;
uniform vec2 softening; // its square is x + y. It is never quite 0, so a body's pull on itself is 0 / tiny

void main()
{
    vec2 own, at;
    find_bodies(own, at);
    vec3 position = fm_numbers(bodies, own).xyz, acceleration = vec3(0.0);
    float next = bodies_texel.x, softening_squared = softening.x;
    for (int turn = turns; turn > 0; turn--) {
        vec4 other = fm_numbers(bodies, at);
        vec3 apart = other.xyz - position;
        float inverse = inversesqrt(dot(apart, apart) + softening_squared);
        acceleration += other.w * inverse * inverse * inverse * apart;
        at.x += next;
    }
    FM_WRITE(0, vec4(acceleration, 0.0));
}
