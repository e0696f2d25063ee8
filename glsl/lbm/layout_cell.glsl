// The plain layout: a texel for each cell, in three textures of axes, diagonals and rest.

#define SIDE 1.0
#define EACH_CELL(action) action(0, vec2(0.0));

uniform sampler2D state[3];
uniform vec2 state_texel;

Cell left[1], pulled[1];

// Streaming: each population is pulled from the neighbour that it is moving away from.
void load(vec2 texel)
{
    vec2 at = texel * state_texel;
    vec2 x = vec2(state_texel.x, 0.0), y = vec2(0.0, state_texel.y);
    float rest = unpack(vec4(fm_number(state[2], at))).x;
    left[0] = with_rest(fetch(state[0], at), fetch(state[1], at), rest);
    pulled[0] = with_rest(vec4(fetch(state[0], at - x).x, fetch(state[0], at - y).y,
                               fetch(state[0], at + x).z, fetch(state[0], at + y).w),
                          vec4(fetch(state[1], at - x - y).x, fetch(state[1], at + x - y).y,
                               fetch(state[1], at + x + y).z, fetch(state[1], at - x + y).w),
                          rest);
}

#if TARGETS > 1
void store(Cell cells[1])
{
    FM_WRITE(0, pack(cells[0].axes));
    FM_WRITE(1, pack(cells[0].diagonals));
    FM_WRITE(2, pack(vec4(cells[0].rest)));
}
#endif
