// What the field adds to a particle's velocity in a given time.

#include "pic/cell.glsl"

uniform sampler2D particles, corners[2];
uniform vec2 particles_texel, corners_texel;
uniform float kick; // that time, times charge over mass

// A field larger than a texture takes a pass for each TILED part, which deals with the particles in it.
uniform vec2 corner_cell;           // the cell of the tile's first texel
uniform vec2 first_cell, last_cell; // that it has of its own

bool is_in_tile(vec4 particle)
{
    vec2 cell = cell_of(particle.xy);
    return TILED == 0 || !(any(lessThan(cell, first_cell)) || any(greaterThan(cell, last_cell)));
}

vec2 kick_of(vec4 particle)
{
    vec2 cell = cell_of(particle.xy), at = (cell - corner_cell + 0.5) * corners_texel;
    vec4 weights = weights_of(particle.xy * cells - cell);
    return kick * vec2(dot(weights, fm_fetch(corners[0], at)), dot(weights, fm_fetch(corners[1], at)));
}
