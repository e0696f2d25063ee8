// With no float textures a fragment writes one number, and unpacking each fetch takes longer than the
// fetch. quad.glsl's trick halves both: each member of a 2 x 2 quad sums the quad's four elements of
// C over a quarter of the terms, and at the end each gets the total of its own.

uniform sampler2D a, b;
uniform vec2 a_texel, b_texel;
uniform vec2 a_start, a_next_row, a_next_term;    // where A's elements lie, in texels
uniform vec2 b_start, b_next_column, b_next_term; // and B's
uniform float terms;
uniform int turns;

uniform sampler2D earlier; // the sums over the terms of earlier passes
uniform vec2 earlier_texel;

void main()
{
    vec2 first = 2.0 * floor(fm_pixel() / 2.0), member = floor(fm_pixel()) - first;
    float term = member.x + 2.0 * member.y, terms_left = terms - term;
    vec2 a_at = (a_start + first.y * a_next_row + term * a_next_term) * a_texel;
    vec2 b_at = (b_start + first.x * b_next_column + term * b_next_term) * b_texel;
    vec2 a_step = 4.0 * a_next_term * a_texel, next_row = a_next_row * a_texel;
    vec2 b_step = 4.0 * b_next_term * b_texel, next_column = b_next_column * b_texel;

    vec4 shares = vec4(0.0);
    float skipped = 0.0;
    FM_REPEAT(turns) {
        vec2 in_a = a_at + skipped * a_step, in_b = b_at + skipped * b_step;
        vec2 rows = vec2(fm_number(a, in_a), fm_number(a, in_a + next_row));
        vec2 columns = vec2(fm_number(b, in_b), fm_number(b, in_b + next_column));
        shares += 4.0 * skipped < terms_left ? rows.xxyy * columns.xyxy : vec4(0.0);
        skipped += 1.0;
    }

    bvec2 corner = greaterThan(member, vec2(0.5));
    vec4 across = dFdx(corner.x ? shares : -shares);
    vec2 column = corner.x ? across.yw : across.xz;
    vec2 totals = dFdy(corner.y ? column : -column);
    FM_WRITE(0, vec4(fm_number(earlier, fm_pixel() * earlier_texel) + (corner.y ? totals.y : totals.x)));
}
