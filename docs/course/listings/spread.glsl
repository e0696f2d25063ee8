// Heat along a rod: a cell keeps half of its own, and gets a quarter of each neighbour's.

void kernel() { next = 0.5 * now() + 0.25 * (now_near(-1) + now_near(1)); }
