// The force on the obstacle is the momentum that populations lose in bouncing off it. This writes
// each texel's share, for either the axes or the DIAGONALS, since both would not fit a small chip.

#include "lbm/cell.glsl"
#if BLOCKS
#include "lbm/layout_block.glsl"
#else
#include "lbm/layout_cell.glsl"
#endif
#include "lbm/boundary.glsl"

uniform sampler2D on_obstacle[2]; // in each rule, 1 for the ways that the obstacle blocks
uniform vec2 origin;

vec2 share(Cell before, Cell cell, vec2 rule)
{
    vec4 blocked = fm_numbers(on_obstacle[DIAGONALS], rule), wall = fm_numbers(walls[DIAGONALS], rule);
#if DIAGONALS
    vec4 both_ways = before.diagonals.zwxy + bounce(before.diagonals, cell.diagonals, wall);
    return -diagonal_momentum(blocked * both_ways);
#else
    vec4 exchanged = blocked * (before.axes.zwxy + bounce(before.axes, cell.axes, wall));
    return exchanged.zw - exchanged.xy;
#endif
}

#define ADD(i, place) total += share(left[i], pulled[i], find_rule(SIDE * texel + place + 0.5))

void main()
{
    vec2 texel = origin + floor(fm_pixel()), total = vec2(0.0);
    load(texel + 0.5);
    EACH_CELL(ADD)
    FM_WRITE(0, vec4(total, 0.0, 0.0));
}
