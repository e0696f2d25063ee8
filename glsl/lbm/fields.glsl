// Writes a texel for each cell: its velocity, its density, and 1 if they are past all reason.

#include "lbm/cell.glsl"
#if BLOCKS
#include "lbm/layout_block.glsl"
#else
#include "lbm/layout_cell.glsl"
#endif

uniform vec2 origin; // the texel with the first cell
uniform vec2 force;

vec3 fields_of(Cell c) { return vec3(momentum(c) - 0.5 * force, c.density); }

#define CHOOSE(i, place) if (cell - SIDE * texel == place) fields = fields_of(left[i])

void main()
{
    vec2 cell = floor(fm_pixel()), texel = floor(cell / SIDE);
    vec3 fields = vec3(0.0);
    load(origin + texel + 0.5);
    EACH_CELL(CHOOSE)

    // Nothing may pass the speed of sound. NaN fails this test too, as does what an old chip has for it.
    bool sane = dot(fields.xy, fields.xy) < 1.0 / 3.0 && abs(fields.z) < 16.0;
    FM_WRITE(0, sane ? vec4(fields, 0.0) : vec4(0.0, 0.0, 0.0, 1.0));
}
