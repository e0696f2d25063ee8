// What every shader that reads the populations needs. A layout's load(texel) fills `left` with what each of
// that texel's cells sent out in the last step, and `pulled` with what its neighbours sent to it.

#include "lbm/cell.glsl"
#include "lbm/sides.glsl"
#if BLOCKS
#include "lbm/layout_block.glsl"
#else
#include "lbm/layout_cell.glsl"
#endif

// The centre of one of a texel's cells.
vec2 cell_in(vec2 texel, vec2 place) { return SIDE * texel + (place + 0.5 - 0.5 * SIDE); }
