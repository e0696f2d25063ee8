// C = A B as the textbook has it: one fragment computes one element, the dot product of a row of A
// and a column of B. Start here, then read tile.glsl, quad.glsl and strip.glsl.
//
// It is slow because every multiply-add waits for two fetches. Each faster variant finds a way to
// use a fetched number more often.

uniform sampler2D a, b;
uniform vec2 a_texel, b_texel;
uniform vec2 a_start, a_next_row, a_next_term;    // where A's elements lie, in texels
uniform vec2 b_start, b_next_column, b_next_term; // and B's

#if FM_LOOPS
uniform int turns;
#else
const int turns = TURNS;
#endif

// A loop may not run for ever, so a long sum takes several passes. This is the last one's result.
uniform sampler2D earlier;
uniform vec2 earlier_texel;

void main()
{
    float row = floor(fm_pixel().y), column = floor(fm_pixel().x);
    vec2 a_first = (a_start + row * a_next_row) * a_texel, a_step = a_next_term * a_texel;
    vec2 b_first = (b_start + column * b_next_column) * b_texel, b_step = b_next_term * b_texel;

    float sum = 0.0, k = float(turns);
    FM_REPEAT(turns) {
        k -= 1.0;
        sum += fm_number(a, a_first + k * a_step) * fm_number(b, b_first + k * b_step);
    }

    FM_WRITE(0, vec4(fm_number(earlier, fm_pixel() * earlier_texel) + sum));
}
