// z is the vector x backwards.

void kernel() { z = x(); }
