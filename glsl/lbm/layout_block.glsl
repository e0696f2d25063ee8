// A layout for two dimensions: a texel for each block of 2 x 2 cells, in six textures. That is 6 numbers a
// cell in place of 9, and 14 fetches for four cells in place of 36.
//
// A regularised collision leaves only six independent numbers in a cell. We keep its density and the
// five populations that leave the block, grouped by where they go, and recover the others:
//
//   state[0..3]   the four populations that cross the east, north, west and south side
//   state[4]      the one that crosses each corner            1 0
//   state[5]      each cell's density                         2 3
//
// The cells are numbered like the diagonals. Each is cell 0 turned by so many quarters, so the
// functions below are written for cell 0 alone.

#define SIDE 2.0
#define EACH_CELL(action) action(0, vec2(1.0, 1.0)); action(1, vec2(0.0, 1.0)); action(2, vec2(0.0, 0.0)); action(3, vec2(1.0, 0.0));

uniform sampler2D state[6];
uniform vec2 state_texel;

Cell left[4], pulled[4];
vec4 texels[6]; // for the next state

Cell turn(Cell c) { return Cell(c.axes.wxyz, c.xy.wxyz, c.rest, c.density); }

Cell recover(vec4 east, vec4 north, float ne, float rho)
{
    float e = east.x, se = east.z, n = north.y, nw = north.w;
    float sw = (rho - 6.0 * (e + n) + 15.0 * ne + 3.0 * (nw + se)) * (1.0 / 9.0);
    vec4 diagonals = vec4(ne, nw, sw, se);
    vec4 axes = vec4(e, n, vec2(e, n) - 2.0 * diagonal_momentum(diagonals));
    return with_density(Cell(axes, diagonals, 0.0, 0.0), rho);
}

// Three populations come from the block's other cells, each of which is in its own frame.
Cell pull(Cell own, Cell next, Cell across, Cell previous, vec4 from_east, vec4 from_north,
          float from_corner)
{
    vec4 axes = vec4(next.axes.w, previous.axes.z, from_east.y, from_north.x);
    return with_rest(Cell(axes, vec4(across.xy.z, from_east.z, from_corner, from_north.w), 0.0, 0.0), own.rest);
}

// A diagonal that comes in over an open side has moved only along that side. `along_x` and `along_y` are
// the diagonals that such a move brings here.
Cell cross_sides(Cell own, Cell c, vec4 along_x, vec4 along_y, vec2 cell)
{
    vec4 on = sides_at(cell).axes, mirrors = on * is_mirror[0], open = mirrors + on * is_outlet[0];
    along_x = mix(along_x, own.xy, open.xzzx);
    along_y = mix(along_y, own.xy, open.yyww);
    c.xy = reflected(mix(mix(c.xy, along_x, open.yyww), along_y, open.xzzx), along_y.yxwz, along_x.wzyx, own.xy.zwxy,
                     mirrors.xzzx, mirrors.yyww);
    c.axes = mix(mix(c.axes, own.axes, open), own.axes.zwxy, mirrors);
    return with_rest(c, own.rest);
}

void load(vec2 texel)
{
    vec2 at = texel * state_texel;
    vec4 east = fetch(state[0], at), north = fetch(state[1], at);
    vec4 west = fetch(state[2], at), south = fetch(state[3], at);
    vec4 corners = fetch(state[4], at), rho = fetch(state[5], at);
    Cell a = recover(east, north, corners.x, rho.x), b = recover(north, west, corners.y, rho.y);
    Cell c = recover(west, south, corners.z, rho.z), d = recover(south, east, corners.w, rho.w);
    left[0] = a;
    left[1] = turn(b);
    left[2] = turn(turn(c));
    left[3] = turn(turn(turn(d)));

    vec2 low = 2.0 * texel - 0.5, high = low + 1.0; // the centres of cells 2 and 0
    vec4 steps = steps_to_neighbours(Sides(vec4(sides_at(low).axes.xy, sides_at(high).axes.zw), vec4(0.0))).axes;
    vec2 w = vec2(steps.x, 0.0), s = vec2(0.0, steps.y), e = vec2(steps.z, 0.0), n = vec2(0.0, steps.w);
    east = fetch(state[2], at + e);
    north = fetch(state[3], at + n);
    west = fetch(state[0], at + w);
    south = fetch(state[1], at + s);
    pulled[0] = pull(a, b, c, d, east, north, fetch(state[4], at + e + n).z);
    pulled[1] = turn(pull(b, c, d, a, north, west, fetch(state[4], at + w + n).w));
    pulled[2] = turn(turn(pull(c, d, a, b, west, south, fetch(state[4], at + w + s).x)));
    pulled[3] = turn(turn(turn(pull(d, a, b, c, south, east, fetch(state[4], at + e + s).y))));

#if EDGES
    vec4 from_e = fetch(state[4], at + e), from_n = fetch(state[4], at + n);
    vec4 from_w = fetch(state[4], at + w), from_s = fetch(state[4], at + s);
    vec4 ne = left[0].xy, nw = left[1].xy, sw = left[2].xy, se = left[3].xy;
    pulled[0] = cross_sides(left[0], pulled[0], vec4(nw.x, from_e.y, east.w, nw.w), vec4(se.xy, north.z, from_n.w), high);
    pulled[1] = cross_sides(left[1], pulled[1], vec4(from_w.x, ne.yz, west.z), vec4(sw.xy, from_n.z, north.w), vec2(low.x, high.y));
    pulled[2] = cross_sides(left[2], pulled[2], vec4(west.w, se.yz, from_w.w), vec4(south.z, from_s.y, nw.zw), low);
    pulled[3] = cross_sides(left[3], pulled[3], vec4(sw.x, east.z, from_e.z, sw.w), vec4(from_s.x, south.w, ne.zw), vec2(high.x, low.y));
#endif
}

void lay_out(Cell cells[4])
{
    Cell a = cells[0], b = cells[1], c = cells[2], d = cells[3];
    texels[0] = vec4(a.axes.x, d.axes.x, a.xy.w, d.xy.x);
    texels[1] = vec4(b.axes.y, a.axes.y, b.xy.x, a.xy.y);
    texels[2] = vec4(c.axes.z, b.axes.z, c.xy.y, b.xy.z);
    texels[3] = vec4(d.axes.w, c.axes.w, d.xy.z, c.xy.w);
    texels[4] = vec4(a.xy.x, b.xy.y, c.xy.z, d.xy.w);
    texels[5] = vec4(a.density, b.density, c.density, d.density);
}
