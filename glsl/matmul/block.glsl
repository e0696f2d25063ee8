// Shared by tile.glsl and quad.glsl, which take four terms of the dot product at a time.

// Four consecutive terms of four rows of A, or of four columns of B: block[k] is term k.
mat4 fetch_block(sampler2D packed_terms, vec2 at, vec2 next_term)
{
    vec2 second = at + next_term, third = second + next_term, fourth = third + next_term;
    return mat4(fm_fetch(packed_terms, at), fm_fetch(packed_terms, second),
                fm_fetch(packed_terms, third), fm_fetch(packed_terms, fourth));
}

// Adds to row i of a 4 x 4 tile of C. The row takes its four terms in one go, because a renderer
// short of registers must load and store a sum every time that it comes back to it.
#define ADD_TO_ROW(sum, i, rows, columns) \
    sum = sum + rows[0][i] * columns[0] + rows[1][i] * columns[1] + rows[2][i] * columns[2] + rows[3][i] * columns[3]
