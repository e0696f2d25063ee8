// An 8 x 8 tile would do 64 multiply-adds for 4 fetches, twice as many per fetch as tile.glsl. But
// a fragment cannot write 64 numbers to four targets.
//
// Four fragments can. GPUs shade pixels in 2 x 2 quads, so let each member of a quad sum the whole
// 8 x 8 tile over a quarter of the terms. At the end they add up their shares, and each writes one
// 4 x 4 corner.
//
// Fragments are not supposed to talk to each other, but dFdx(v) is "v on the right of my quad minus
// v on its left". If the left fragment negates its v first, that difference is their sum.
//
// A driver may work out one derivative for the whole quad. probe/derivatives.glsl finds that out,
// and another variant is then used.

#include "matmul/block.glsl"

uniform sampler2D a, b; // four consecutive terms lie in a 2 x 2 block, one for each member
uniform vec2 a_texel, b_texel;
uniform float first_turn;
uniform int turns;

uniform sampler2D earlier[4]; // the sums over the terms of earlier passes
uniform vec2 earlier_texel;

mat4 lower_left = mat4(0.0), lower_right = mat4(0.0);
mat4 upper_left = mat4(0.0), upper_right = mat4(0.0);

void add_product(inout mat4 tile, mat4 rows, mat4 columns)
{
    for (int i = 0; i < 4; i++)
        ADD_TO_ROW(tile[i], i, rows, columns);
}

// Both fragments of a pair hold shares of two rows. Each gets the total of the row that is its own.
vec4 total_across(vec4 left, vec4 right, bool on_right)
{
    vec4 left_total = dFdx(on_right ? left : -left);
    vec4 right_total = dFdx(on_right ? right : -right);
    return on_right ? right_total : left_total;
}

vec4 total_up(vec4 lower, vec4 upper, bool on_top)
{
    vec4 lower_total = dFdy(on_top ? lower : -lower);
    vec4 upper_total = dFdy(on_top ? upper : -upper);
    return on_top ? upper_total : lower_total;
}

void main()
{
    vec2 quad = floor(fm_pixel() / 2.0);
    vec2 member = floor(fm_pixel()) - 2.0 * quad; // 0 or 1 each way
    vec2 a_at = (vec2(8.0 * first_turn, 4.0 * quad.y) + member + 0.5) * a_texel;
    vec2 b_at = (vec2(8.0 * first_turn, 4.0 * quad.x) + member + 0.5) * b_texel;
    vec2 a_next = vec2(2.0 * a_texel.x, 0.0), a_other_half = vec2(0.0, 2.0 * a_texel.y);
    vec2 b_next = vec2(2.0 * b_texel.x, 0.0), b_other_half = vec2(0.0, 2.0 * b_texel.y);

    FM_REPEAT(turns) {
        mat4 lower = fetch_block(a, a_at, a_next);
        mat4 upper = fetch_block(a, a_at + a_other_half, a_next);
        mat4 left = fetch_block(b, b_at, b_next);
        mat4 right = fetch_block(b, b_at + b_other_half, b_next);
        add_product(lower_left, lower, left);
        add_product(lower_right, lower, right);
        add_product(upper_left, upper, left);
        add_product(upper_right, upper, right);
        a_at += 4.0 * a_next;
        b_at += 4.0 * b_next;
    }

    bvec2 corner = greaterThan(member, vec2(0.5));
    mat4 own;
    for (int i = 0; i < 4; i++)
        own[i] = total_up(total_across(lower_left[i], lower_right[i], corner.x),
                          total_across(upper_left[i], upper_right[i], corner.x), corner.y);

    vec2 here = fm_pixel() * earlier_texel;
    FM_TARGET(0) = fm_fetch(earlier[0], here) + own[0];
    FM_TARGET(1) = fm_fetch(earlier[1], here) + own[1];
    FM_TARGET(2) = fm_fetch(earlier[2], here) + own[2];
    FM_TARGET(3) = fm_fetch(earlier[3], here) + own[3];
}
