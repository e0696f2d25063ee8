// A cell holds populations: the fluid that rests, and the fluid on its way to each neighbour. In two
// dimensions there are nine (D2Q9):
//
//     xy.y    axes.y   xy.x
//    axes.z    rest   axes.x
//     xy.z    axes.w   xy.w
//
// Three dimensions (D3Q19) add the diagonals of the other two planes, in the same order, and the two
// poles along z. So .zwxy turns any group round. Each number is kept less its value in still fluid,
// which leaves all of a float's digits for the flow.

struct Cell {
    vec4 axes, xy;
#if DIMENSIONS == 3
    vec4 xz, yz;
    vec4 poles; // +z, nothing, -z, nothing
#endif
    float rest;
    float density; // the sum of them all, so above that of still fluid; a third of it is the pressure
};

const float AXIS_WEIGHT = DIMENSIONS == 3 ? 1.0 / 18.0 : 1.0 / 9.0, DIAGONAL_WEIGHT = 1.0 / 36.0;

float sum(vec4 four) { return dot(four, vec4(1.0)); }

vec2 diagonal_momentum(vec4 diagonals)
{
    vec2 net = diagonals.xy - diagonals.zw;
    return vec2(net.x - net.y, net.x + net.y);
}

vec2 along_diagonals(vec2 u) { return vec2(u.y + u.x, u.y - u.x); }

// The fluid's own density is 1, so its momentum is its velocity too (He and Luo's incompressible model).
#if DIMENSIONS == 3

float moving(Cell c) { return sum(c.axes + c.xy + c.xz + c.yz + c.poles); }

vec3 momentum(Cell c)
{
    vec3 u = vec3(c.axes.xy - c.axes.zw + diagonal_momentum(c.xy), c.poles.x - c.poles.z);
    u.xz += diagonal_momentum(c.xz);
    u.yz += diagonal_momentum(c.yz);
    return u;
}

#else

float moving(Cell c) { return sum(c.axes + c.xy); }
vec3 momentum(Cell c) { return vec3(c.axes.xy - c.axes.zw + diagonal_momentum(c.xy), 0.0); }

#endif

// Either of the last two numbers follows from all the others.
Cell with_rest(Cell c, float rest)
{
    c.rest = rest;
    c.density = moving(c) + rest;
    return c;
}

Cell with_density(Cell c, float density)
{
    c.rest = density - moving(c);
    c.density = density;
    return c;
}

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

vec4 fetch(sampler2D source, vec2 at) { return unpack(fm_numbers(source, at)); }
