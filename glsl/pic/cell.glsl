// A particle is a texel, (x, y, vx, vy), with its position as a share of the box. It counts toward the
// four corners of its cell, each by how near it is. Charge goes to the grid by these weights, and force
// comes back by the same, so that no particle pushes itself.

uniform vec2 cells;

vec2 cell_of(vec2 position) { return min(floor(position * cells), cells - 1.0); }

// For the corners (0, 0), (1, 0), (0, 1) and (1, 1).
vec4 weights_of(vec2 within)
{
    vec4 nearness = vec4(1.0 - within, within);
    return nearness.xzxz * nearness.yyww;
}
