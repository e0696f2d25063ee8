// 2^p mod q, for each candidate q = 2kp + 1 with k = 1, 2, 3, ... A residue of 1 means that q divides
// 2^p - 1. It is right only for q below 4096, and p below 256.

uniform float p;

// Exact while x + q is at most 2^24. The quotient may be off by one, which the remainder then shows.
float modulo(float x, float q)
{
    float left = x - q * floor(x / q);
    return left < 0.0 ? left + q : left >= q ? left - q : left;
}

float square(float x, float q) { return modulo(x * x, q); }

// The exponent's bits, from the top: square, and double where the bit is 1.
void kernel()
{
    float q = 2.0 * float(thread.x + 1) * p + 1.0;
    residue = 1.0;
    for (float place = 128.0; place >= 1.0; place /= 2.0)
        residue = modulo(square(residue, q) * (1.0 + mod(floor(p / place), 2.0)), q);
}
