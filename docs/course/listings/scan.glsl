// Hillis and Steele's prefix sum. After step s, an element is the sum of the 2^(s+1) that end at it.

void kernel()
{
    int reach = int(exp2(float(fm_step)) + 0.5);
    next = now() + now_near(-reach);
}
