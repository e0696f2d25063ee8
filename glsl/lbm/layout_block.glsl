// The compact layout: a texel for each block of 2 x 2 cells, in six textures. That is 6 numbers a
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

Cell turn(Cell c) { return Cell(c.axes.wxyz, c.diagonals.wxyz, c.rest, c.density); }

Cell recover(vec4 east, vec4 north, float ne, float rho)
{
    float e = east.x, se = east.z, n = north.y, nw = north.w;
    float sw = (rho - 6.0 * (e + n) + 15.0 * ne + 3.0 * (nw + se)) * (1.0 / 9.0);
    vec4 diagonals = vec4(ne, nw, sw, se);
    vec4 axes = vec4(e, n, vec2(e, n) - 2.0 * diagonal_momentum(diagonals));
    return with_density(axes, diagonals, rho);
}

// Three populations come from the block's other cells, each of which is in its own frame.
Cell pull(Cell own, Cell next, Cell across, Cell previous, vec4 from_east, vec4 from_north,
          float from_corner)
{
    return with_rest(vec4(next.axes.w, previous.axes.z, from_east.y, from_north.x),
                     vec4(across.diagonals.z, from_east.z, from_corner, from_north.w), own.rest);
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

    vec2 x = vec2(state_texel.x, 0.0), y = vec2(0.0, state_texel.y);
    east = fetch(state[2], at + x);
    north = fetch(state[3], at + y);
    west = fetch(state[0], at - x);
    south = fetch(state[1], at - y);
    pulled[0] = pull(a, b, c, d, east, north, fetch(state[4], at + x + y).z);
    pulled[1] = turn(pull(b, c, d, a, north, west, fetch(state[4], at - x + y).w));
    pulled[2] = turn(turn(pull(c, d, a, b, west, south, fetch(state[4], at - x - y).x)));
    pulled[3] = turn(turn(turn(pull(d, a, b, c, south, east, fetch(state[4], at + x - y).y))));
}

#if TARGETS > 1
void store(Cell cells[4])
{
    Cell a = cells[0], b = cells[1], c = cells[2], d = cells[3];
    FM_TARGET(0) = pack(vec4(a.axes.x, d.axes.x, a.diagonals.w, d.diagonals.x));
    FM_TARGET(1) = pack(vec4(b.axes.y, a.axes.y, b.diagonals.x, a.diagonals.y));
    FM_TARGET(2) = pack(vec4(c.axes.z, b.axes.z, c.diagonals.y, b.diagonals.z));
    FM_TARGET(3) = pack(vec4(d.axes.w, c.axes.w, d.diagonals.z, c.diagonals.w));
    FM_TARGET(4) = pack(vec4(a.diagonals.x, b.diagonals.y, c.diagonals.z, d.diagonals.w));
    FM_TARGET(5) = pack(vec4(a.density, b.density, c.density, d.density));
}
#endif
