// A matrix product as a fold, which may be of any length on any chip. For a of 300 x 2000 and b of
// 2000 x 500:
//
// fragmill run product.glsl --in a=a.npy --in b=b.npy --shape 300,500 --fold 2000 --out c=c.npy

void fold(int k) { c += a(thread.y, k) * b(k, thread.x); }
