// Read as a float, this integer is a signalling NaN. A driver that moves integers as floats, as
// softpipe does on an x87, sets one more bit in it.

#include "prelude/word_target.glsl"

void main() { FM_WORD_TARGET = uvec4(0x7F800001u); }
