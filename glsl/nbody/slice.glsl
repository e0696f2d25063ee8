// Who pulls on whom. A body is a texel, (x, y, z, G m), and the bodies fill their tiles row by row.
//
// One fragment for each body would be too few to keep a GPU busy, and its loop too long. So the pulling
// bodies are cut into slices, each a row or part of one. The target has a layer for each slice, which
// holds that slice's pull on a block of rows, and reduce/layers.glsl then adds the layers up.

uniform vec2 own_bodies_texel, bodies_texel; // of the tile that is pulled, and of the one that pulls
uniform float is_one_tile;                   // 1 if they are the same
uniform float first_own_row, own_rows;       // the block
uniform float first_row, first_slice;        // the first layer's row, and which slice of that row it is
uniform float slice_length, slices_in_a_row;

#if FM_LOOPS
uniform int turns;
#else
const int turns = 1;
#endif

// `itself` is where along the slice's row the body would meet itself, or -1. The width is a power of
// two, so places along a row are exact.
void find_bodies(out vec2 own, out vec2 first_other, out float itself)
{
    vec2 pixel = floor(fm_pixel());
    float layer = fm_quotient(pixel.y, own_rows), own_row = first_own_row + pixel.y - layer * own_rows;
    own = (vec2(pixel.x, own_row) + 0.5) * own_bodies_texel;

    float slice = first_slice + layer, row = fm_quotient(slice, slices_in_a_row);
    first_other = (vec2((slice - row * slices_in_a_row) * slice_length, first_row + row) + 0.5) * bodies_texel;
    itself = abs(own_row - first_row - row) < is_one_tile ? own.x : -1.0;
}
