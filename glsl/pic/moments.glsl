// Sums the squared speed and the velocity over 2 x 8 particles. Velocities lag half a step behind the
// positions, so each first gets the kick that it is owed.

#include "pic/kick.glsl"

uniform float width, particle_count;

void main()
{
    vec2 first = vec2(2.0, 8.0) * floor(fm_pixel());
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 2; x++) {
            vec2 texel = first + vec2(x, y);
            vec4 particle = fm_fetch(particles, (texel + 0.5) * particles_texel);
            vec2 v = particle.zw + kick_of(particle);
            sum += texel.y * width + texel.x < particle_count && is_in_tile(particle) ? vec3(dot(v, v), v) : vec3(0.0);
        }
    }
    FM_TARGET(0) = vec4(sum, 0.0);
}
