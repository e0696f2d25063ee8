// Counts up from a start, one at a time.

uniform float start;

void kernel() { z = start; }
void fold(int k) { z += 1.0; }
