// Gathers a matrix, stored one element to a texel, into the layout that a variant reads fastest.
// A packed texel holds one term of the dot product for four lines: rows of A, or columns of B.

uniform sampler2D matrix;
uniform vec2 matrix_texel;
uniform vec2 start, next_line, next_term; // where the elements lie, in texels
uniform float terms;

// The layout: how (line, term) changes from one pair of pixels to the next, and within a pair.
uniform vec2 per_pair_x, within_pair_x, per_pair_y, within_pair_y;
uniform float lines_per_channel;

void main()
{
    vec2 pair = floor(fm_pixel() / 2.0);
    vec2 within = floor(fm_pixel()) - 2.0 * pair;
    vec2 place = pair.x * per_pair_x + within.x * within_pair_x +
                 pair.y * per_pair_y + within.y * within_pair_y;
    float line = place.x, term = place.y;

    vec2 at = (start + line * next_line + term * next_term) * matrix_texel;
    vec2 next_channel = lines_per_channel * next_line * matrix_texel;
    vec4 four = vec4(fm_fetch(matrix, at).x,
                     fm_fetch(matrix, at + next_channel).x,
                     fm_fetch(matrix, at + 2.0 * next_channel).x,
                     fm_fetch(matrix, at + 3.0 * next_channel).x);

    // Loops take several terms a turn, so pad with zeros. Lines past the matrix's edge may hold
    // anything: they reach only sums that nobody reads.
    FM_TARGET(0) = term < terms ? four : vec4(0.0);
}
