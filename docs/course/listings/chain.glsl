// Adds the same term again and again.

uniform float start, term;

// A compiler may regroup a sum, and NVIDIA's would add several terms at once. It cannot see that this is 1.
uniform float one = 1.0;

void kernel() { z = start; }
void fold(int k) { z = z * one + term; }
