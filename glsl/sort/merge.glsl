// One round of a merge sort: sorted runs are merged in pairs. No fragment can wait for another, so each
// searches for how far both runs are used up where its own block starts. This is Odeh and others' merge path.
// Places are counted in texels, of four keys each.

#include "sort/block.glsl"

uniform usampler2DArray blocks;
uniform int column_bits, block_count;
uniform int run_bits; // a run is 2^run_bits blocks

int left, left_end, right_end; // the right run starts at left_end

uvec4 texel(int place)
{
    int block = place >> 3;
    return texelFetch(blocks, ivec3(block & ((1 << column_bits) - 1), block >> column_bits, place & 7), 0);
}

uvec4 from_left(int place) { return place < left_end ? texel(min(place, left_end - 1)) : uvec4(LAST); }
uvec4 from_right(int place) { return place < right_end ? texel(min(place, right_end - 1)).wzyx : uvec4(LAST); }

void main()
{
    int block = (int(gl_FragCoord.y) << column_bits) + int(gl_FragCoord.x), run = 8 << run_bits;
    left = 8 * block & -2 * run;
    left_end = min(left + run, 8 * block_count);
    right_end = min(left + 2 * run, 8 * block_count);

    // The left run's texel i faces the right run's at `across - i`, backward. The smaller of each two keys that
    // face each other came before this block. Find the first texel in which the left run does not always win.
    int across = left_end + 8 * block - 1;
    int low = max(left, across + 1 - right_end), end = min(8 * block, left_end), high = end;
    for (int halving = 0; halving < run_bits + 4 && low < high; halving++) {
        int middle = (low + high) >> 1;
        if (texel(middle).w <= texel(across - middle).x)
            low = middle + 1;
        else
            high = middle;
    }

    // Eight texels further on, the smaller keys are this block's, and are bitonic. Where the first texel's keys
    // were used up already, a ninth takes their place.
    int facing = across - low + 8;
    uvec4 first = from_left(low), before = from_right(max(facing - 8, 0));
    uvec4 is_used = low < end ? -uvec4(lessThanEqual(first, before)) : uvec4(0u);
#define SMALLER(i) min(from_left(low + i), from_right(facing - i))
    write_block(min(first, from_right(facing)) & ~is_used | min(from_left(low + 8), before) & is_used, SMALLER(1),
                SMALLER(2), SMALLER(3), SMALLER(4), SMALLER(5), SMALLER(6), SMALLER(7));
}
