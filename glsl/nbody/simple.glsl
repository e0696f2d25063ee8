// Gravity as the textbook has it: a fragment is a body, and adds up the pull of the others.
// Start here, then read group.glsl.

#include "nbody/slice.glsl"

uniform sampler2D own_bodies, bodies;
uniform float softening_squared; // never quite 0, so a body's pull on itself is 0 / tiny

void main()
{
    vec2 own, at;
    float itself;
    find_bodies(own, at, itself);
    vec3 position = fm_numbers(own_bodies, own).xyz, acceleration = vec3(0.0);
    float next = bodies_texel.x;
    float softening = softening_squared; // llvmpipe would load a uniform again in each iteration
    FM_REPEAT(turns) {
        vec4 other = fm_numbers(bodies, at);
        vec3 apart = other.xyz - position;
        float inverse = inversesqrt(dot(apart, apart) + softening);
        acceleration += other.w * inverse * inverse * inverse * apart;
        at.x += next;
    }
    FM_WRITE(0, vec4(acceleration, 0.0));
}
