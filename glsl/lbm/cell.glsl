// A cell of the D2Q9 lattice holds nine populations: the fluid that rests, and the fluid on its way
// to each of the eight neighbours.
//
//     diagonals.y   axes.y   diagonals.x
//        axes.z      rest      axes.x
//     diagonals.z   axes.w   diagonals.w
//
// So .zwxy turns four directions round. Each number is kept less its value in still fluid (4/9, 1/9
// or 1/36), which leaves all of a float's digits for the flow.

struct Cell {
    vec4 axes, diagonals;
    float rest;
    float density; // the sum of all nine, so above that of still fluid; a third of it is the pressure
};

Cell with_rest(vec4 axes, vec4 diagonals, float rest)
{
    return Cell(axes, diagonals, rest, dot(axes + diagonals, vec4(1.0)) + rest);
}

Cell with_density(vec4 axes, vec4 diagonals, float density)
{
    return Cell(axes, diagonals, density - dot(axes + diagonals, vec4(1.0)), density);
}

const float AXIS_WEIGHT = 1.0 / 9.0, DIAGONAL_WEIGHT = 1.0 / 36.0;

vec2 diagonal_momentum(vec4 diagonals)
{
    vec2 net = diagonals.xy - diagonals.zw;
    return vec2(net.x - net.y, net.x + net.y);
}

// The fluid's own density is 1, so this is its velocity too (He and Luo's incompressible model).
vec2 momentum(Cell c) { return c.axes.xy - c.axes.zw + diagonal_momentum(c.diagonals); }

vec2 along_diagonals(vec2 u) { return vec2(u.y + u.x, u.y - u.x); }

#if HALF

// Half floats are scaled up, clear of their underflow. GPUs cut off the digits that do not fit, and
// step after step that would act as friction. Adding 8192 x rounds them away first; the two factors
// are uniforms so that the compiler cannot cancel them.
uniform float splitter, splitter_again; // both 8192
vec4 unpack(vec4 stored) { return stored * (1.0 / 16384.0); }
vec4 pack(vec4 value)
{
    vec4 x = 16384.0 * value;
    return (x * splitter + x) - x * splitter_again;
}

#else

vec4 unpack(vec4 stored) { return stored; }
vec4 pack(vec4 value) { return value; }

#endif

// Only fragments at the grid's edge need to look round to its other side.
vec4 fetch(sampler2D source, vec2 at) { return unpack(fm_numbers(source, EDGES == 1 ? fract(at) : at)); }
