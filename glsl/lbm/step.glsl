// A lattice Boltzmann step: stream, meet the boundaries, collide. Read teaching.glsl first.
//
// Most cells are far from any boundary, so the whole grid is drawn without EDGES, and then the few
// rectangles that need them are drawn again. A small chip does STREAM and COLLIDE in separate passes,
// or writes only some TARGETS in each, from the FIRST on.

#include "lbm/lattice.glsl"
#include "lbm/boundary.glsl"
#include "lbm/collide.glsl"

Cell advance(Cell before, Cell cell, vec2 place)
{
#if !STREAM
    cell = before;
#elif EDGES
    cell = meet_boundaries(before, cell, cell_in(fm_pixel(), place));
#endif
#if COLLIDE
    cell = collide(cell);
#endif
    return cell;
}

#define ADVANCE(i, place) pulled[i] = advance(left[i], pulled[i], place)
#define STORE(n) FM_WRITE(n, pack(texels[FIRST + n]))

void main()
{
    load(fm_pixel());
    EACH_CELL(ADVANCE)
    lay_out(pulled);
    STORE(0);
#if TARGETS > 1
    STORE(1);
    STORE(2);
#endif
#if TARGETS > 3
    STORE(3);
#endif
#if TARGETS > 4
    STORE(4);
#endif
#if TARGETS > 5
    STORE(5);
#endif
}
