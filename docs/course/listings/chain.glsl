// Adds the same term again and again. Were it a constant, some compilers would merge several additions into one.

uniform float start, term;

void kernel() { z = start; }
void fold(int k) { z += term; }
