// Looks for passes that a whole step would miss, and for pairs too close for the precision. It sums
// over the pairs as simple.glsl does, and the closest pair swamps each sum.
//
//   x   the square of the rate at which a pair's pull changes, at its closest within the horizon
//   y   how much a rounding error in the position grows in the pair's orbit, times z
//   z   the pair's tide, which tells whose orbit this body is really in

#include "nbody/slice.glsl"

uniform sampler2D own_bodies[1 + EXTENDED], bodies[1 + EXTENDED], own_velocities, velocities;
uniform float softening_squared;
uniform float horizon; // the time to look ahead

void main()
{
    vec2 own, at;
    float itself;
    find_bodies(own, at, itself);
    vec3 position = fm_numbers(own_bodies[0], own).xyz, velocity = fm_numbers(own_velocities, own).xyz;
    float distance_out = length(position);
    vec3 sums = vec3(0.0);

    FM_REPEAT(turns) {
        vec4 other = fm_numbers(bodies[0], at);
        vec3 apart = other.xyz - position, closing = velocity - fm_numbers(velocities, at).xyz;
#if EXTENDED
        apart += fm_numbers(bodies[1], at).xyz - fm_numbers(own_bodies[1], own).xyz;
#endif
        float mass = at.x == itself ? 0.0 : other.w, speed_squared = dot(closing, closing) + 1e-18;
        vec3 path = closing * horizon;
        vec3 closest = apart - path * clamp(dot(apart, path) / (dot(path, path) + 1e-18), 0.0, 1.0);

        // At the closest, and now. A light body that flies past is hardly bent, and needs less care.
        vec2 inverse = inversesqrt(vec2(dot(closest, closest), dot(apart, apart)) + softening_squared);
        vec2 depth = mass * inverse, bend = depth / (depth + speed_squared);
        float tide = depth.y * inverse.y * inverse.y;
        float growth = bend.y * (1.0 + distance_out * inverse.y) * max(depth.y, 1.0);
        sums += vec3((sqrt(bend.x) * speed_squared + depth.x) * inverse.x * inverse.x, tide * growth, tide);
        at.x += bodies_texel.x;
    }
    FM_WRITE(0, vec4(sums, 0.0));
}
