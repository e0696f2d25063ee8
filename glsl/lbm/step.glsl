// A lattice Boltzmann step: stream, meet the boundaries, collide. Read teaching.glsl first.
//
// Most cells are far from any boundary, so the whole grid is drawn without EDGES, and then the few
// rectangles that need them are drawn again. A small chip does STREAM and COLLIDE in separate passes,
// and its edges in one pass for the axes and one for the DIAGONALS.

#include "lbm/cell.glsl"
#if BLOCKS
#include "lbm/layout_block.glsl"
#else
#include "lbm/layout_cell.glsl"
#endif
#include "lbm/boundary.glsl"
#include "lbm/collide.glsl"

Cell advance(Cell before, Cell cell, vec2 place)
{
#if !STREAM
    cell = before;
#elif EDGES
    cell = meet_boundaries(before, cell, find_rule(SIDE * fm_pixel() + (place + 0.5 - 0.5 * SIDE)));
#endif
#if COLLIDE
    cell = collide(cell);
#endif
    return cell;
}

#define ADVANCE(i, place) pulled[i] = advance(left[i], pulled[i], place)

void main()
{
    load(fm_pixel());
    EACH_CELL(ADVANCE)
#if TARGETS > 1
    store(pulled);
#else
    FM_WRITE(0, pack(DIAGONALS == 1 ? pulled[0].diagonals : pulled[0].axes));
#endif
}
