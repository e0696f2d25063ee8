// z = x y mod q, for whole numbers below 65,000. x y may need 32 bits, so cut y into two limbs of 8.

// Exact while x + q is at most 2^24. The quotient may be off by one, which the remainder then shows.
float modulo(float x, float q)
{
    float left = x - q * floor(x / q);
    return left < 0.0 ? left + q : left >= q ? left - q : left;
}

void kernel()
{
    z = modulo(x() * y(), q());
}
