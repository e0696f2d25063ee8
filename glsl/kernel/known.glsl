// The self-test's kernel: it reads in each way, folds, and reads outside `b` if the fold is too long.

uniform float weight;

void kernel() { c = a() + a_near(1, -1); }
void fold(int k) { c += weight * a(thread.y, k) * b(k, thread.x); }
void finish() { c += b(thread.x); }
