// One level of a tree: half as many threads as numbers, and each adds a pair.

void kernel() { z = x(2 * thread.x) + x(2 * thread.x + 1); }
