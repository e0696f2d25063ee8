// Each thread writes down where it is.

void kernel() { z = 100.0 * thread.z + 10.0 * thread.y + thread.x; }
