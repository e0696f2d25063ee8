// The self-test's second kernel, which calls into each file of this folder's library.

void kernel()
{
    float x = a();
    c = tanh(x) + sin(10.0 * x) + mod(7.0 * x, 2.5) + float(int(20.0 * x) % 7);
#if RANDOM
    c += fm_random();
#endif
}
