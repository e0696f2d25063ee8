// Boundaries. A population that would come from inside a wall is made from those at hand instead. Each cell
// has a rule, with these numbers for each direction of arrival:
//
//   wall    0 if the way is open, and otherwise 2 + nearness: positive at the obstacle, and negative at a side.
//           A wall that is a fraction q of a step upstream has the nearness (1 - 2 q) / (1 + 2 q).
//   push    what a moving wall, an inlet or an outlet's pressure adds.

uniform sampler2D rule_places; // for each cell, two bytes each of its rule's column and row
uniform sampler2D rules[DIMENSIONS == 3 ? 9 : 4]; // each group's walls and then its pushes; the poles share a texel
uniform sampler2D outlets;                        // see outlet.glsl
uniform vec4 backflow_price[2];                   // for each side
uniform vec2 rule_places_texel, rules_texel;
uniform float ramp; // rises from 0 to 1, so that the flow starts without a shock

vec2 find_rule(vec2 cell)
{
    vec4 bytes = floor(255.0 * fm_fetch(rule_places, cell * rule_places_texel) + 0.5);
    return (bytes.xy + 256.0 * bytes.zw + 0.5) * rules_texel;
}

#define WALLS(group) fm_numbers(rules[2 * group], rule)
#define PUSHES(group) fm_numbers(rules[2 * group + 1], rule)
#define POLAR_WALLS (WALLS(4) * vec4(1.0, 0.0, 1.0, 0.0))
#define POLAR_PUSHES (WALLS(4).yxwz * vec4(1.0, 0.0, 1.0, 0.0))

// Half a step away, a wall sends back just what came. Elsewhere, linear interpolation adds this.
vec4 interpolated(vec4 left, vec4 pulled, vec4 wall)
{
    return (abs(wall) - 2.0 * min(abs(wall), 1.0)) * (pulled.zwxy - left);
}

// `gained` counts the mass that interpolation makes out of nothing.
vec4 arrivals(vec4 left, vec4 pulled, vec4 if_open, vec4 wall, vec4 push, inout float gained)
{
    vec4 is_wall = min(abs(wall), 1.0), extra = interpolated(left, pulled, wall);
    gained += sum(extra);
    return (1.0 - is_wall) * if_open + is_wall * left.zwxy + extra + ramp * push;
}

// Beyond an outlet the flow is the same as in the last cell, but for its density, which makes the outlet's own
// their mean. Fluid that is drawn back in pays for its speed with pressure: an eddy would otherwise feed on it.
vec4 missing_density(vec4 axes, float density, vec4 added, vec4 price)
{
    vec4 inward = max(axes - axes.zwxy, 0.0) * (1.0 / (6.0 * AXIS_WEIGHT));
    return 2.0 * (added - price * inward * inward - density);
}

Cell meet_outlets(Cell left, Cell c, Sides on)
{
    vec4 axes = on.axes * is_outlet[0] * missing_density(left.axes, left.density, fm_numbers(outlets, vec2(0.25, 0.1)), backflow_price[0]);
    c.axes += AXIS_WEIGHT * axes;
    c.xy += DIAGONAL_WEIGHT * (axes.xzzx + axes.yyww);
#if DIMENSIONS == 3
    vec4 poles = on.poles * is_outlet[1] * missing_density(left.poles, left.density, fm_numbers(outlets, vec2(0.75, 0.1)), backflow_price[1]);
    c.xz += DIAGONAL_WEIGHT * (axes.xzzx + poles.xxzz);
    c.yz += DIAGONAL_WEIGHT * (axes.ywwy + poles.xxzz);
    c.poles += AXIS_WEIGHT * poles;
#endif
    return c;
}

Cell meet_boundaries(Cell left, Cell pulled, vec2 cell)
{
    Cell c = meet_outlets(left, pulled, sides_at(cell));
    vec2 rule = find_rule(cell);
    float gained = 0.0;
    c.axes = arrivals(left.axes, pulled.axes, c.axes, WALLS(0), PUSHES(0), gained);
    c.xy = arrivals(left.xy, pulled.xy, c.xy, WALLS(1), PUSHES(1), gained);
#if DIMENSIONS == 3
    c.xz = arrivals(left.xz, pulled.xz, c.xz, WALLS(2), PUSHES(2), gained);
    c.yz = arrivals(left.yz, pulled.yz, c.yz, WALLS(3), PUSHES(3), gained);
    c.poles = arrivals(left.poles, pulled.poles, c.poles, POLAR_WALLS, POLAR_PUSHES, gained);
#endif
    return with_rest(c, c.rest - gained); // the fluid at rest pays, so no wall leaks
}
