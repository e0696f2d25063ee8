// Collision: the populations relax toward the equilibrium for the cell's density and velocity. How
// fast the shear among them relaxes sets the viscosity.

#define REGULARISED 0
#define BGK 1
#define TRT 2

uniform float relaxation_time; // tau
uniform float even_rate;       // 1 / tau
uniform float odd_rate;        // TRT's second rate
uniform float eddy_factor;     // Smagorinsky's 18 C^2
uniform vec3 force;

// Weighing four directions with these measures shear: stretching for axes, sliding for diagonals.
const vec4 SHEAR = vec4(1.0, -1.0, 1.0, -1.0);

// The rates for what opposite populations have in common, and for their difference.
vec2 rates(float stress)
{
#if SMAGORINSKY
    // Eddies too small for the grid act as extra viscosity, in proportion to the shear.
    float tau = 0.5 * (relaxation_time + sqrt(relaxation_time * relaxation_time + eddy_factor * stress));
    return 1.0 / vec2(tau, 0.5 + min((3.0 / 16.0) / (tau - 0.5), 2.0));
#else
    return vec2(even_rate, odd_rate);
#endif
}

// Four populations after the collision. The other vectors are for the first two: the part of the equilibrium
// that they share with their opposites, four times the shear's part, and the momentum along them.
vec4 relax(vec4 populations, float weight, vec2 even, vec2 shear, vec2 before, vec2 after, vec2 rate)
{
    vec2 odd = 3.0 * weight * after;
#if COLLISION == REGULARISED
    // Of the excess over equilibrium, only the shear is physics. Dropping the rest is more stable,
    // and leaves less to store.
    even += (0.25 - 0.25 * rate.x) * shear;
#else
    even += (1.0 - rate.x) * (0.5 * (populations.xy + populations.zw) - even);
    odd += (1.0 - (COLLISION == TRT ? rate.y : rate.x)) *
           (0.5 * (populations.xy - populations.zw) - 3.0 * weight * before);
#endif
    return vec4(even + odd, even - odd);
}

// The equilibrium for direction e is weight x (density - 1.5 u.u + 4.5 (e.u)^2 + 3 e.u). All but the
// last term is the same for the opposite direction. This gives that even part for two directions.
vec2 even_part(float weight, float density, vec2 u, vec2 e_dot_u)
{
    return weight * (density - 1.5 * dot(u, u)) + 4.5 * weight * e_dot_u * e_dot_u;
}

// Here `u` has only the two components in the diagonals' own plane. That matches the most moments of
// Maxwell's distribution, and makes a flow that is uniform in z just the two-dimensional one.
vec4 relax_diagonals(vec4 populations, float density, vec2 u, vec2 shear, vec2 before, vec2 after, vec2 rate)
{
    return relax(populations, DIAGONAL_WEIGHT, even_part(DIAGONAL_WEIGHT, density, u, along_diagonals(u)), shear,
                 along_diagonals(before), along_diagonals(after), rate);
}

Cell collide(Cell c)
{
    // Half of the force acts before the collision, and half after.
    vec3 before = momentum(c), u = before + 0.5 * force, after = before + force;
#if DIMENSIONS == 2
    vec2 shear = vec2(dot(c.axes, SHEAR) - u.x * u.x + u.y * u.y, dot(c.xy, SHEAR) - u.x * u.y);
    vec2 rate = rates(length(shear * vec2(1.0, 2.0)));
    c.axes = relax(c.axes, AXIS_WEIGHT, even_part(AXIS_WEIGHT, c.density, u.xy, u.xy), shear.x * SHEAR.xy,
                   before.xy, after.xy, rate);
    c.xy = relax_diagonals(c.xy, c.density, u.xy, shear.y * SHEAR.xy, before.xy, after.xy, rate);
#else
    // The shear stress: stretching along x, y and z, and sliding in the planes across them.
    vec3 stretch = vec3(c.axes.xy + c.axes.zw, c.poles.x + c.poles.z) - vec3(sum(c.yz), sum(c.xz), sum(c.xy)) - u * u;
    stretch -= dot(stretch, vec3(1.0 / 3.0));
    vec3 slide = vec3(dot(c.yz, SHEAR), dot(c.xz, SHEAR), dot(c.xy, SHEAR)) - u.yxx * u.zzy;
    vec2 rate = rates(sqrt(2.0 * dot(stretch, stretch) + 4.0 * dot(slide, slide)));

    vec3 even = AXIS_WEIGHT * (c.density - 3.0 * dot(u, u) + 6.0 * u * u);
    vec3 on_axes = stretch * (4.0 / 3.0), on_diagonals = stretch * (-1.0 / 3.0);
    const vec2 ONLY = vec2(1.0, 0.0);
    c.axes = relax(c.axes, AXIS_WEIGHT, even.xy, on_axes.xy, before.xy, after.xy, rate);
    c.poles = relax(c.poles, AXIS_WEIGHT, even.z * ONLY, on_axes.z * ONLY, before.z * ONLY, after.z * ONLY, rate);
    c.xy = relax_diagonals(c.xy, c.density, u.xy, on_diagonals.z + slide.z * SHEAR.xy, before.xy, after.xy, rate);
    c.xz = relax_diagonals(c.xz, c.density, u.xz, on_diagonals.y + slide.y * SHEAR.xy, before.xz, after.xz, rate);
    c.yz = relax_diagonals(c.yz, c.density, u.yz, on_diagonals.x + slide.x * SHEAR.xy, before.yz, after.yz, rate);
#endif
    // The weights are rounded, so their formula for the resting population would slowly leak mass.
    return with_density(c, c.density);
}
