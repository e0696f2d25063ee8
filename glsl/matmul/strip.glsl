// The cheapest fetch is none. If a draw covers only eight rows of C, all its fragments want the
// same eight rows of A, and those can be uniforms, which the GPU hands to every fragment at once.
// Only B is fetched: 32 multiply-adds for 1 fetch.
//
// The price is one draw for each strip of eight rows, so the matrix must be wide. A strip is two
// pixels high, because GPUs shade 2 x 2 quads and would leave half of each idle.

layout(std140) uniform band_constants {
    vec4 a[2 * TERMS]; // a[2k] is term k of the first four rows, a[2k + 1] of the other four
};
uniform sampler2D b; // term k lies in rows 2k and 2k + 1, so a quad's fetch is one 2 x 2 block
uniform int turns;

uniform sampler2D earlier[8]; // the sums over the terms of earlier passes
uniform vec2 earlier_texel;

ivec2 b_at;
mat4 first_rows = mat4(0.0), other_rows = mat4(0.0);

vec4 fetch_term()
{
    vec4 term = texelFetch(b, b_at, 0);
    b_at.y += 2;
    return term;
}

void main()
{
    b_at = ivec2(fm_pixel());
    b_at.y &= 1;

    // Fetches run four terms ahead, so each has arrived by the time that it is needed. The
    // last four may fall outside the texture, and are never used.
    mat4 coming;
    for (int i = 0; i < 4; i++)
        coming[i] = fetch_term();

    for (int at = 0; at < 16 * turns; at += 16) {
        for (int i = 0; i < 8; i++) {
            vec4 from_b = coming[i % 4];
            coming[i % 4] = fetch_term();
            first_rows += outerProduct(from_b, a[at + 2 * i]);
            other_rows += outerProduct(from_b, a[at + 2 * i + 1]);
        }
    }

    vec2 here = fm_pixel() * earlier_texel;
    FM_TARGET(0) = fm_fetch(earlier[0], here) + first_rows[0];
    FM_TARGET(1) = fm_fetch(earlier[1], here) + first_rows[1];
    FM_TARGET(2) = fm_fetch(earlier[2], here) + first_rows[2];
    FM_TARGET(3) = fm_fetch(earlier[3], here) + first_rows[3];
    FM_TARGET(4) = fm_fetch(earlier[4], here) + other_rows[0];
    FM_TARGET(5) = fm_fetch(earlier[5], here) + other_rows[1];
    FM_TARGET(6) = fm_fetch(earlier[6], here) + other_rows[2];
    FM_TARGET(7) = fm_fetch(earlier[7], here) + other_rows[3];
}
