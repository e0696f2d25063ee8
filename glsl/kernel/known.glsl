// The self-test's kernel: it reads in each way, folds, and from its second step on reads outside `b`.

uniform float weight;

void kernel() { c = a() + a_near(1, -1); }
void fold(int k) { c += weight * a(thread.y, k) * b(k, thread.x); }
void finish() { c += b(thread.x - fm_step); }
