// Four numbers in the precision that EXTENDED chooses, so that one shader serves both.
// They take PLANES textures: the high parts, and any low ones.

#if EXTENDED
#include "prelude/extended4.glsl"
#define PLANES 2
#define numbers mat2x4
#define FETCH(planes, at) fm_fetch_pairs(planes[0], planes[1], at)
numbers add(numbers a, numbers b) { return fm_accumulate(a, b); }
void write(numbers four) { FM_TARGET(0) = four[0]; FM_TARGET(1) = four[1]; }
#else
#define PLANES 1
#define numbers vec4
#define FETCH(planes, at) fm_numbers(planes[0], at)
numbers add(numbers a, numbers b) { return a + b; }
void write(numbers four) { FM_WRITE(0, four); }
#endif
