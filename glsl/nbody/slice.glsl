// Who pulls on whom. A body is a texel, (x, y, z, G m), and the bodies fill their texture row by row.
//
// One fragment for each body would be too few to keep a GPU busy, and its loop too long. So the pulling
// bodies are cut into slices, each a row or part of one. The target has a layer for each slice, which
// holds that slice's pull on a block of rows, and reduce/layers.glsl then adds the layers up.

uniform vec2 bodies_texel;
uniform vec2 block;       // the first row of the bodies that are pulled, and how many rows
uniform vec2 first_slice; // its number within its row, and that row
uniform vec2 slicing;     // the bodies in a slice, and the slices in a row

#if FM_LOOPS
uniform int turns;
#else
const int turns = 1;
#endif

void find_bodies(out vec2 own, out vec2 first_other)
{
    vec2 pixel = floor(fm_pixel());
    float layer = fm_quotient(pixel.y, block.y);
    own = (vec2(pixel.x, block.x + pixel.y - layer * block.y) + 0.5) * bodies_texel;

    float slice = first_slice.x + layer, row = fm_quotient(slice, slicing.y);
    first_other = (vec2((slice - row * slicing.y) * slicing.x, first_slice.y + row) + 0.5) * bodies_texel;
}
