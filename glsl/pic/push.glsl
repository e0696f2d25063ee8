// The leapfrog: a kick from the field, and then a drift, around the periodic box.

#include "pic/kick.glsl"
#include "prelude/fair.glsl"

uniform vec2 drift; // the time step, over the box's size

void main()
{
    vec4 particle = fm_fetch(particles, fm_pixel() * particles_texel);
    if (!is_in_tile(particle))
        discard;
    float chance = fract(step_chance + dot(fm_pixel(), vec2(0.7548777, 0.5698403))); // unlike its neighbours'
    vec2 velocity = add_fairly(particle.zwzw, kick_of(particle).xyxy, chance).xy;
    vec2 position = add_fairly(particle.xyxy, (velocity * drift).xyxy, chance).xy;
    FM_TARGET(0) = vec4(fract(position), velocity);
}
