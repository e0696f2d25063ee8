// An outlet that held its density fixed would throw every sound wave back. This one takes on the density
// that the arriving wave brings, which is half of its strength, and only slowly returns to its own. The wave
// is averaged over the whole outlet, so eddies pass as if nothing were there.
//
// Each row has a number for each side, in two texels (see sides.glsl):
//   2   the wave, as summed over the tiles so far
//   1   the wave's strength over a long time
//   0   the density that the outlet adds for now

uniform sampler2D outlets, wave; // the latter has one tile's sum
uniform vec4 is_chosen[2];
uniform float is_last_tile;
uniform float per_cell;   // turns the sum into a mean
uniform float expected;   // the part of that which is only the inlet's steady stream
uniform float forgetting; // the share of the past that each update forgets

vec4 row(float number) { return fm_numbers(outlets, vec2(fm_pixel().x, number + 0.5) / vec2(2.0, 3.0)); }

void main()
{
    float number = floor(fm_pixel().y);
    vec4 before = row(number), total = row(2.0) + fm_numbers(wave, vec2(0.5)).x;
    vec4 strength = total * per_cell - expected, lasting = mix(row(1.0), strength, forgetting);
    vec4 updated = number < 0.5 ? 0.5 * (strength - lasting) : number < 1.5 ? lasting : vec4(0.0);
    vec4 after = is_last_tile > 0.5 ? updated : number > 1.5 ? total : before;
    vec4 chosen = fm_pixel().x < 1.0 ? is_chosen[0] : is_chosen[1];
    FM_WRITE(0, chosen * after + (1.0 - chosen) * before);
}
