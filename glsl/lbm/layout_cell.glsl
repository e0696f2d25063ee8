// The plain layout: a texel for each cell, and a texture for each group of populations.
//
// In three dimensions the regularised collision allows a COMPACT one, of four textures in place of five.
// After it, two opposite axes differ by as much as the diagonals of a plane show, so one of each pair will do.

#define SIDE 1.0
#define EACH_CELL(action) action(0, vec2(0.0));

uniform sampler2D state[PLANES];
uniform vec2 state_texel;

Cell left[1], pulled[1];
vec4 texels[PLANES]; // for the next state

#if COMPACT

vec4 axes_at(vec2 at)
{
    vec2 ahead = fetch(state[0], at).xy;
    return vec4(ahead, ahead - diagonal_momentum(fetch(state[1], at)));
}

vec4 poles_at(vec2 at)
{
    float ahead = fetch(state[0], at).z;
    return vec4(ahead, 0.0, ahead - diagonal_momentum(fetch(state[2], at)).y, 0.0);
}

float rest_at(vec2 at) { return fetch(state[0], at).w; }

#else

vec4 axes_at(vec2 at) { return fetch(state[0], at); }
#if DIMENSIONS == 3
vec4 poles_at(vec2 at) { return fetch(state[4], at) * vec4(1.0, 0.0, 1.0, 0.0); }
float rest_at(vec2 at) { return fetch(state[4], at).y; }
#else
float rest_at(vec2 at) { return unpack(vec4(fm_number(state[2], at))).x; }
#endif

#endif

// The diagonals of one plane, from the four texels that they set out from.
vec4 pull_diagonals(sampler2D plane, vec2 at_p, vec2 at_q, vec2 at_r, vec2 at_s, vec4 mirrored_first, vec4 mirrored_second)
{
    vec4 p = fetch(plane, at_p), q = fetch(plane, at_q), r = fetch(plane, at_r), s = fetch(plane, at_s);
    return reflected(vec4(p.x, q.y, r.z, s.w), vec4(p.y, q.x, r.w, s.z), vec4(p.w, q.z, r.y, s.x),
                     vec4(p.z, q.w, r.x, s.y), mirrored_first, mirrored_second);
}

// Streaming: each population is pulled from the neighbour that it is moving away from.
void load(vec2 texel)
{
    Sides on = sides_at(texel), steps = steps_to_neighbours(on), mirrors = mirrors_at(on);
    vec2 at = texel * state_texel;
    vec4 near = at.xyxy + steps.axes; // the x or y of the neighbours to the left, below, to the right and above
    vec2 west = vec2(near.x, at.y), south = vec2(at.x, near.y), east = vec2(near.z, at.y), north = vec2(at.x, near.w);
    Cell own, arriving;
    own.axes = axes_at(at);
    own.xy = fetch(state[1], at);
    arriving.axes = vec4(axes_at(west).x, axes_at(south).y, axes_at(east).z, axes_at(north).w);
    arriving.xy = pull_diagonals(state[1], near.xy, near.zy, near.zw, near.xw, mirrors.axes.xzzx, mirrors.axes.yyww);
#if MIRRORS
    arriving.axes = mix(arriving.axes, own.axes.zwxy, mirrors.axes);
#endif
#if DIMENSIONS == 3
    own.xz = fetch(state[2], at);
    own.yz = fetch(state[3], at);
    own.poles = poles_at(at);
    vec2 back = vec2(0.0, steps.poles.x), front = vec2(0.0, steps.poles.z);
    arriving.xz = pull_diagonals(state[2], west + back, east + back, east + front, west + front, mirrors.axes.xzzx, mirrors.poles.xxzz);
    arriving.yz = pull_diagonals(state[3], south + back, north + back, north + front, south + front, mirrors.axes.ywwy, mirrors.poles.xxzz);
    arriving.poles = vec4(poles_at(at + back).x, 0.0, poles_at(at + front).z, 0.0);
#if MIRRORS
    arriving.poles = mix(arriving.poles, own.poles.zwxy, mirrors.poles);
#endif
#endif
    left[0] = with_rest(own, rest_at(at));
    pulled[0] = with_rest(arriving, left[0].rest);
}

void lay_out(Cell cells[1])
{
    Cell c = cells[0];
    texels[0] = c.axes;
    texels[1] = c.xy;
#if DIMENSIONS == 2
    texels[2] = vec4(c.rest);
#else
    texels[2] = c.xz;
    texels[3] = c.yz;
#if COMPACT
    texels[0].zw = vec2(c.poles.x, c.rest);
#else
    texels[4] = vec4(c.poles.x, c.rest, c.poles.z, 0.0);
#endif
#endif
}
