// Each row's dot product in extended precision. The answer is high + low, added as doubles.
// fragmill run dot.glsl --in a=a.npy --in b=b.npy --shape ROWS --fold COLUMNS --out high=high.npy --out low=low.npy
void fold(int k)
{
    vec2 product = fm_ext_mul(vec2(a(thread.x, k), 0.0), vec2(b(thread.x, k), 0.0));
    vec2 sum = fm_ext_add(vec2(high, low), product);
    high = sum.x;
    low = sum.y;
}
