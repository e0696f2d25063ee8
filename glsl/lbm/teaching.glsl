// A whole fluid solver in one shader: lattice Boltzmann as textbooks have it, on three textures.
// `fragmill bench` times it as the baseline.
//
// Each cell holds nine populations of fluid: one at rest, four moving along the axes (E, N, W, S)
// and four along the diagonals (NE, NW, SW, SE). In a step they move one cell, and then collide.

uniform sampler2D state[3]; // axes; diagonals; rest, then 1 in a wall, then that wall's speed
uniform vec2 state_texel;
uniform float rate; // 1 / (3 viscosity + 1/2)

void main()
{
    // Streaming: pull each population from the neighbour that it is moving away from.
    vec2 at = fm_pixel() * state_texel;
    vec2 x = vec2(state_texel.x, 0.0), y = vec2(0.0, state_texel.y);
    vec4 axes = vec4(fm_fetch(state[0], at - x).x, fm_fetch(state[0], at - y).y,
                     fm_fetch(state[0], at + x).z, fm_fetch(state[0], at + y).w);
    vec4 diagonals = vec4(fm_fetch(state[1], at - x - y).x, fm_fetch(state[1], at + x - y).y,
                          fm_fetch(state[1], at + x + y).z, fm_fetch(state[1], at - x + y).w);
    vec4 own = fm_fetch(state[2], at);
    float rest = own.x, wall = own.y, wall_speed = own.z;

    // Their sum is the density, and their net motion gives the velocity.
    float density = dot(axes + diagonals, vec4(1.0)) + rest;
    vec2 net = diagonals.xy - diagonals.zw;
    vec2 u = (axes.xy - axes.zw + vec2(net.x - net.y, net.x + net.y)) / density;

    // Collision: move part of the way to the equilibrium for that density and velocity.
    vec4 a = vec4(u, -u), d = a + a.yzwx; // the velocity along each direction
    float base = 1.0 - 1.5 * dot(u, u);
    vec4 new_axes = mix(axes, density / 9.0 * (base + a * (3.0 + 4.5 * a)), rate);
    vec4 new_diagonals = mix(diagonals, density / 36.0 * (base + d * (3.0 + 4.5 * d)), rate);
    rest = mix(rest, density * 4.0 / 9.0 * base, rate * (1.0 - wall));

    // A wall sends everything back the way it came, with a push if it is sliding.
    vec4 push = wall_speed / 6.0 * vec4(1.0, -1.0, -1.0, 1.0);
    FM_TARGET(0) = mix(new_axes, axes.zwxy, wall);
    FM_TARGET(1) = mix(new_diagonals, diagonals.zwxy + push, wall);
    FM_TARGET(2) = vec4(rest, own.yzw);
}
