// A thread computes one element of C: 2 reads for 1 multiply-add.

void fold(int k) { c00 += a(thread.y, k) * b(k, thread.x); }
