// Collision: the populations relax toward the equilibrium for the cell's density and velocity. How
// fast the shear among them relaxes sets the viscosity.

#define REGULARISED 0
#define BGK 1
#define TRT 2

uniform float relaxation_time; // tau
uniform float even_rate;       // 1 / tau
uniform float odd_rate;        // TRT's second rate
uniform float eddy_factor;     // Smagorinsky's 18 C^2
uniform vec2 force;

// Weighing four directions with these measures shear: stretching for axes, sliding for diagonals.
const vec4 SHEAR = vec4(1.0, -1.0, 1.0, -1.0);

// The equilibrium for direction e is weight x (density - 1.5 u.u + 4.5 (e.u)^2 + 3 e.u). All but the
// last term is the same for the opposite direction. This gives that even part for two directions.
vec2 even_part(float weight, float density, vec2 u, vec2 e_dot_u)
{
    return weight * (density - 1.5 * dot(u, u)) + 4.5 * weight * e_dot_u * e_dot_u;
}

// The rates for what opposite populations have in common, and for their difference.
vec2 rates(vec2 shear)
{
#if SMAGORINSKY
    // Eddies too small for the grid act as extra viscosity, in proportion to the shear.
    float stress = length(shear * vec2(1.0, 2.0));
    float tau = 0.5 * (relaxation_time + sqrt(relaxation_time * relaxation_time + eddy_factor * stress));
    return 1.0 / vec2(tau, 0.5 + min((3.0 / 16.0) / (tau - 0.5), 2.0));
#else
    return vec2(even_rate, odd_rate);
#endif
}

// Four populations after the collision. `before` and `after` are the momentum along two of them.
vec4 relax(vec4 populations, float weight, vec2 even, vec2 before, vec2 after, float shear, vec2 rate)
{
    vec2 odd = 3.0 * weight * after;
#if COLLISION == REGULARISED
    // Of the excess over equilibrium, only the shear is physics. Dropping the rest is more stable,
    // and leaves less to store.
    even += (0.25 - 0.25 * rate.x) * shear * SHEAR.xy;
#else
    even += (1.0 - rate.x) * (0.5 * (populations.xy + populations.zw) - even);
    odd += (1.0 - (COLLISION == TRT ? rate.y : rate.x)) *
           (0.5 * (populations.xy - populations.zw) - 3.0 * weight * before);
#endif
    return vec4(even + odd, even - odd);
}

Cell collide(Cell c)
{
    // Half of the force acts before the collision, and half after.
    vec2 before = momentum(c), u = before + 0.5 * force, after = before + force;
    vec2 shear = vec2(dot(c.axes, SHEAR) - u.x * u.x + u.y * u.y, dot(c.diagonals, SHEAR) - u.x * u.y);
    vec2 rate = rates(shear);
    vec4 axes = relax(c.axes, AXIS_WEIGHT, even_part(AXIS_WEIGHT, c.density, u, u),
                      before, after, shear.x, rate);
    vec4 diagonals = relax(c.diagonals, DIAGONAL_WEIGHT,
                           even_part(DIAGONAL_WEIGHT, c.density, u, along_diagonals(u)),
                           along_diagonals(before), along_diagonals(after), shear.y, rate);
    // The weights are rounded, so their formula for the resting population would slowly leak mass.
    return with_density(axes, diagonals, c.density);
}
