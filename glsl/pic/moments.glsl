// Sums the squared speed and the velocity over 2 x 8 particles. Velocities lag half a step behind the
// positions, so each first gets the kick that it is owed.

#include "pic/kick.glsl"

uniform vec2 shape; // the texture's width, and the particles in it

void main()
{
    vec2 first = vec2(2.0, 8.0) * floor(fm_pixel());
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 2; x++) {
            vec2 texel = first + vec2(x, y);
            vec4 particle = fm_fetch(particles, (texel + 0.5) * particles_texel);
            vec2 v = particle.zw + kick_of(particle);
            sum += texel.y * shape.x + texel.x < shape.y ? vec3(dot(v, v), v) : vec3(0.0);
        }
    }
    gl_FragColor = vec4(sum, 0.0);
}
