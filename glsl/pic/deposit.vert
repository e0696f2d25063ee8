// A fragment can write only to its own pixel, but a vertex chooses where it lands. So each particle is
// drawn as a point on its cell, and blending adds up all that land there.

#include "pic/cell.glsl"

attribute float fm_point;
uniform float fm_first_point;

uniform sampler2D particles;
uniform vec2 particles_texel; // the width is a power of two

// A float that grows large drops small terms, so a small grid is drawn in many copies, one above another.
uniform float copies;

// A large grid is drawn a tile at a time, and points that miss the tile are clipped.
uniform vec2 corner_cell, tile_size;

// What counts as y: the position's for the charge, or the velocity along x for a picture of phase space.
uniform vec3 upward;

varying vec2 within;

void main()
{
    float number = fm_first_point + fm_point, along = (number + 0.5) * particles_texel.x;
    vec4 particle = texture2D(particles, vec2(fract(along), (floor(along) + 0.5) * particles_texel.y));
    vec2 position = vec2(particle.x, dot(upward, vec3(particle.yz, 1.0))), cell = cell_of(position);
    within = position * cells - cell;

    vec2 place = (cell - corner_cell + 0.5) / tile_size;
    place.y = place.y / copies + fract(number / copies);
    bool is_inside = position.y >= 0.0 && position.y <= 1.0;
    gl_Position = vec4(is_inside ? 2.0 * place - 1.0 : vec2(9.0), 0.0, 1.0);
    gl_PointSize = 1.0;
}
