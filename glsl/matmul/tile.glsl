// A fragment computes a 4 x 4 tile of C. One fetch brings a term from four rows of A, another
// brings it from four columns of B, and every pairing is a product that the tile needs:
// 16 multiply-adds for 2 fetches. Each row of the tile goes to a render target of its own.
//
// pack.glsl has arranged both inputs so that the terms run along x.
// With ROWS = 1 the tile is 1 x 4, for devices with a single target.

#include "matmul/block.glsl"

uniform sampler2D a, b;
uniform vec2 a_texel, b_texel;
uniform float first_turn;

uniform sampler2D earlier[ROWS]; // the sums over the terms of earlier passes
uniform vec2 earlier_texel;

#if FM_LOOPS
uniform int turns;
#else
const int turns = TURNS; // the compiler unrolls it; a Radeon 9600 has room for 24 fetches
#endif

void main()
{
    float first_term = 4.0 * first_turn + 0.5;
    vec2 a_at = vec2(first_term, fm_pixel().y) * a_texel, a_next = vec2(a_texel.x, 0.0);
    vec2 b_at = vec2(first_term, fm_pixel().x) * b_texel, b_next = vec2(b_texel.x, 0.0);

    mat4 tile = mat4(0.0);
    FM_REPEAT(turns) {
        add_product(tile, fetch_block(a, a_at, a_next), fetch_block(b, b_at, b_next));
        a_at += 4.0 * a_next;
        b_at += 4.0 * b_next;
    }

    vec2 here = fm_pixel() * earlier_texel;
    FM_TARGET(0) = fm_fetch(earlier[0], here) + tile[0];
#if ROWS == 4
    FM_TARGET(1) = fm_fetch(earlier[1], here) + tile[1];
    FM_TARGET(2) = fm_fetch(earlier[2], here) + tile[2];
    FM_TARGET(3) = fm_fetch(earlier[3], here) + tile[3];
#endif
}
