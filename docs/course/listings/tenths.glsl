// Adds up tenths in a chain.

void fold(int k) { z += 0.1; }
