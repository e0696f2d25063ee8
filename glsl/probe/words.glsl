// Read as a float, this integer is a signalling NaN. A driver that moves integers as floats, as
// softpipe does on an x87, sets one more bit in it.

void main() { FM_TARGET(0) = uvec4(0x7F800001u); }
