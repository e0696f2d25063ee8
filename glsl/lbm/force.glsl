// The force on the obstacle is the momentum that populations lose in bouncing off it. This writes each texel's
// share of it, or of its moment, and then the moment about z. A small chip takes one of the GROUPS at a time.

#define ALL 0
#define AXES 1
#define DIAGONALS 2

#include "lbm/lattice.glsl"
#include "lbm/boundary.glsl"
#include "lbm/window.glsl"

uniform vec3 pivot;
uniform float wants_moment;

// What went toward the obstacle, plus what comes back, by the direction in which it comes.
vec4 both_ways(vec4 left, vec4 pulled, vec4 wall)
{
    return clamp(wall, 0.0, 1.0) * (2.0 * left.zwxy + interpolated(left, pulled, wall));
}

vec4 share(Cell left, Cell c, vec2 cell)
{
    vec2 rule = find_rule(cell);
    c.axes = GROUPS == DIAGONALS ? vec4(0.0) : both_ways(left.axes, c.axes, WALLS(0));
    c.xy = GROUPS == AXES ? vec4(0.0) : both_ways(left.xy, c.xy, WALLS(1));
#if DIMENSIONS == 3
    c.xz = both_ways(left.xz, c.xz, WALLS(2));
    c.yz = both_ways(left.yz, c.yz, WALLS(3));
    c.poles = both_ways(left.poles, c.poles, POLAR_WALLS);
#endif
    vec3 force = -momentum(c), moment = cross(place_of(cell) - pivot, force);
    return vec4(DIMENSIONS == 3 && wants_moment > 0.5 ? moment : force, moment.z);
}

#define ADD(i, place) total += share(left[i], pulled[i], cell_in(texel, place))

void main()
{
    vec2 texel = cell_in_window() + 0.5;
    vec4 total = vec4(0.0);
    load(texel);
    EACH_CELL(ADD)
    FM_WRITE(0, total);
}
