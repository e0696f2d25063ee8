// A thread computes two neighbours in a row of C, which share the number from A: 3 reads for 2.

void fold(int k)
{
    float term = a(thread.y, k);
    c00 += term * b(k, 2 * thread.x);
    c01 += term * b(k, 2 * thread.x + 1);
}
