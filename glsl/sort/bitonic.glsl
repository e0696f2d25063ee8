// Batcher's bitonic sort. To merge two sorted runs, compare each key with its MIRROR image in the
// other run; then with the key half a run away, a quarter, and so on. The upper of each pair keeps
// the greater. A pass makes two such rounds, and the one that ENDS a merge also those within a texel.
//
// Every comparison is in ascending order, so the length need not be a power of two: the keys that
// would fill it up are all LAST, and never move.

#include "prelude/element.glsl"
#include "sort/order.glsl"

uniform key_sampler tiles[4]; // with this texel, its first partner, its second, and that one's first
uniform vec4 heights;         // of those tiles; 0 for one past the end
uniform vec4 per_row;         // 1 / heights
uniform float per_column;

// For each round: how far away the partner is, and what takes (x, y, 1) to a fraction of a half or
// more in the upper texel. For a mirror, `first_step` is the size of the two runs together.
uniform vec2 first_step, second_step;
uniform vec3 first_bit, second_bit;

keys take(key_sampler tile, vec2 pixel, float height, float row)
{
    keys four = fm_numbers(tile, pixel * vec2(per_column, row));
    return pixel.y < height && pixel.x < extent.x ? four : keys(LAST);
}

bool is_upper(vec2 pixel, vec3 bit) { return fract(dot(vec3(pixel, 1.0), bit)) >= 0.5; }

void main()
{
    vec2 pixel = floor(fm_pixel()) + 0.5;
    bool upper = is_upper(pixel, first_bit), then_upper = is_upper(pixel, second_bit);
    vec2 to_second = then_upper ? -second_step : second_step;
#if MIRROR
    vec2 partner = (2.0 * floor(pixel / first_step) + 1.0) * first_step - pixel, fourth = partner - to_second;
#define FACING wzyx
#else
    vec2 partner = pixel + (upper ? -first_step : first_step), fourth = partner + to_second;
#define FACING xyzw
#endif
    keys own = keep(bvec4(upper), fm_numbers(tiles[0], pixel * vec2(per_column, per_row.x)),
                    take(tiles[1], partner, heights.y, per_row.y).FACING);
    keys other = keep(bvec4(upper), take(tiles[2], pixel + to_second, heights.z, per_row.z),
                      take(tiles[3], fourth, heights.w, per_row.w).FACING);
    own = keep(bvec4(then_upper), own, other);
#if ENDS
    own = keep(UPPER_PAIR, own, own.zwxy);
    own = keep(UPPER_OF_PAIRS, own, own.yxwz);
#endif
    WRITE(own);
}
