// A thread cannot choose where it writes, but it may read anywhere.

void kernel() { z = a(thread.x, thread.y); }
