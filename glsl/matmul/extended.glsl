// tile.glsl in float-float arithmetic. A fragment computes ROWS x 4 elements of C, and each row takes
// two targets: one for the high parts, and one for the low.

#include "prelude/extended4.glsl"

uniform sampler2D a;    // a texel is one term of two rows
uniform sampler2D b[2]; // one term of four columns: the high parts, and the low
uniform vec2 a_texel, b_texel;
uniform int turns;

uniform sampler2D earlier[2 * ROWS]; // the sums over the terms of earlier passes
uniform vec2 earlier_texel;

void add_product(inout mat2x4 sum, vec2 from_a, mat2x4 from_b)
{
    mat2x4 product = fm_loose_product(fm_four_of(from_a), from_b);
    mat2x4 high = fm_exact_sum(sum[0], product[0]);
    sum = mat2x4(high[0], sum[1] + (high[1] + product[1]));
}

void finish(mat2x4 sum, sampler2D earlier_high, sampler2D earlier_low, out vec4 high, out vec4 low)
{
    sum = fm_accumulate(sum, fm_fetch_pairs(earlier_high, earlier_low, fm_pixel() * earlier_texel));
    high = sum[0];
    low = sum[1];
}

void main()
{
    vec2 a_at = vec2(0.5, float(ROWS / 2) * floor(fm_pixel().y) + 0.5) * a_texel;
    vec2 b_at = vec2(0.5, fm_pixel().x) * b_texel;
    vec2 a_step = a_texel, b_step = b_texel;
    mat2x4 sums[ROWS];
    for (int row = 0; row < ROWS; row++)
        sums[row] = mat2x4(0.0);

    FM_REPEAT(turns) {
        for (int term = 0; term < TERMS_PER_TURN; term++) {
            mat2x4 from_b = fm_fetch_pairs(b[0], b[1], b_at);
            for (int row = 0; row < ROWS; row += 2) {
                vec4 from_a = fm_fetch(a, a_at + vec2(0.0, float(row / 2) * a_step.y));
                add_product(sums[row], from_a.xy, from_b);
                add_product(sums[row + 1], from_a.zw, from_b);
            }
            a_at.x += a_step.x;
            b_at.x += b_step.x;
        }
        // Left to grow, the low parts would start to lose digits of their own.
        for (int row = 0; row < ROWS; row++)
            sums[row] = fm_tidy(sums[row][0], sums[row][1]);
    }

    finish(sums[0], earlier[0], earlier[1], FM_TARGET(0), FM_TARGET(1));
    finish(sums[1], earlier[2], earlier[3], FM_TARGET(2), FM_TARGET(3));
#if ROWS == 4
    finish(sums[2], earlier[4], earlier[5], FM_TARGET(4), FM_TARGET(5));
    finish(sums[3], earlier[6], earlier[7], FM_TARGET(6), FM_TARGET(7));
#endif
}
