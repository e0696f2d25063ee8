// The textbook matrix product. The loop may be of any length, even on a
// chip that has no loops.
//
// fragmill run product.glsl --in a=a.npy --in b=b.npy --shape 300,500 --out c=c.npy
// That is for a of 300 x 2000 and b of 2000 x 500.

void kernel()
{
    for (int k = 0; k < a_size.x; k++)
        c += a(thread.y, k) * b(k, thread.x);
}
