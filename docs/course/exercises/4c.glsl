// Keep only the positive numbers of x, in order. `places` is the prefix sum of x > 0, so a kept x(k)
// belongs at places(k) - 1. The fold runs over all of x.

void fold(int k)
{
    kept = x(thread.x);
}
