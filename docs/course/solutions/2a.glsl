// z is the vector x backwards.

void kernel() { z = x(threads.x - 1 - thread.x); }
