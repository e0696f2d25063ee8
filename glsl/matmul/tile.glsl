// A fragment computes a 4 x 4 tile of C. One fetch brings a term from four rows of A, another
// brings it from four columns of B, and every pairing is a product that the tile needs:
// 16 multiply-adds for 2 fetches. Each row of the tile goes to a render target of its own.
//
// pack.glsl has arranged both inputs so that the terms run along x.
// With ROWS = 1 the tile is 1 x 4, for devices with a single target. With ROWS = 8, a second row of
// texels brings four more rows of A: 32 multiply-adds for 3 fetches.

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
    float a_row = ROWS == 8 ? 2.0 * fm_pixel().y - 0.5 : fm_pixel().y;
    vec2 a_at = vec2(first_term, a_row) * a_texel, a_next = vec2(a_texel.x, 0.0);
    vec2 b_at = vec2(first_term, fm_pixel().x) * b_texel, b_next = vec2(b_texel.x, 0.0);

    // SwiftShader is four times as fast with a variable for each row as with an array and a loop.
    vec4 c0 = vec4(0.0), c1 = c0, c2 = c0, c3 = c0, c4 = c0, c5 = c0, c6 = c0, c7 = c0;
    FM_REPEAT(turns) {
        mat4 rows = fetch_block(a, a_at, a_next), columns = fetch_block(b, b_at, b_next);
        ADD_TO_ROW(c0, 0, rows, columns);
        ADD_TO_ROW(c1, 1, rows, columns);
        ADD_TO_ROW(c2, 2, rows, columns);
        ADD_TO_ROW(c3, 3, rows, columns);
#if ROWS == 8
        rows = fetch_block(a, a_at + vec2(0.0, a_texel.y), a_next);
        ADD_TO_ROW(c4, 0, rows, columns);
        ADD_TO_ROW(c5, 1, rows, columns);
        ADD_TO_ROW(c6, 2, rows, columns);
        ADD_TO_ROW(c7, 3, rows, columns);
#endif
        a_at += 4.0 * a_next;
        b_at += 4.0 * b_next;
    }

    vec2 here = fm_pixel() * earlier_texel;
#define FINISH(i, sum) FM_TARGET(i) = fm_fetch(earlier[i], here) + sum
    FINISH(0, c0);
#if ROWS >= 4
    FINISH(1, c1); FINISH(2, c2); FINISH(3, c3);
#endif
#if ROWS == 8
    FINISH(4, c4); FINISH(5, c5); FINISH(6, c6); FINISH(7, c7);
#endif
}
