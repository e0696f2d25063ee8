// Boundaries. A population that would come from inside a wall, or from beyond the grid, is made from
// those at hand instead. Each cell has a rule, with these numbers for each direction of arrival:
//
//   wall    0 if the way is open, -2 if it leads in from an outlet, and 2 + nearness at a wall. A wall
//           that is a fraction q of a step upstream has the nearness (1 - 2 q) / (1 + 2 q).
//   push    what a moving wall, an inlet or an outlet's pressure adds.

uniform sampler2D rule_places; // for each cell, two bytes each of its rule's column and row
uniform sampler2D walls[2], pushes[2];
uniform vec2 rule_places_texel, walls_texel;
uniform float ramp; // rises from 0 to 1, so that the flow starts without a shock

vec2 find_rule(vec2 cell)
{
    vec4 bytes = floor(255.0 * fm_fetch(rule_places, cell * rule_places_texel) + 0.5);
    return (bytes.xy + 256.0 * bytes.zw + 0.5) * walls_texel;
}

// `left` is what the cell sent out in the last step, and `pulled` is what its neighbours sent to it.
// Half a step away, a wall sends back just what came. Elsewhere, it takes linear interpolation.
vec4 bounce(vec4 left, vec4 pulled, vec4 wall)
{
    vec4 sense = clamp(wall, -1.0, 1.0), nearness = wall - 2.0 * sense;
    return sense * left.zwxy + nearness * (pulled.zwxy - left);
}

// An outlet bounces with the opposite sense. So it fixes the sum of opposite populations, at twice
// the even part of their equilibrium, as a wall fixes their difference. Only speed that leads out
// counts there: an eddy that drew fluid back in would feed on it, and blow up.
vec4 arrivals(vec4 left, vec4 pulled, float weight, vec2 u, vec2 e_dot_u, vec4 wall, vec4 push)
{
    vec4 outward = min(vec4(e_dot_u, -e_dot_u), 0.0);
    vec4 even = weight * (4.5 * outward * outward - 1.5 * dot(u, u));
    vec4 is_open = 1.0 - clamp(abs(wall), 0.0, 1.0), twice_if_outlet = max(-wall, 0.0);
    return is_open * pulled + bounce(left, pulled, wall) + twice_if_outlet * even + ramp * push;
}

Cell meet_boundaries(Cell left, Cell pulled, vec2 rule)
{
    vec2 u = momentum(left);
    return with_rest(arrivals(left.axes, pulled.axes, AXIS_WEIGHT, u, u,
                              fm_numbers(walls[0], rule), fm_numbers(pushes[0], rule)),
                     arrivals(left.diagonals, pulled.diagonals, DIAGONAL_WEIGHT, u, along_diagonals(u),
                              fm_numbers(walls[1], rule), fm_numbers(pushes[1], rule)),
                     pulled.rest);
}
