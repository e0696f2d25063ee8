// A thread computes a 2 x 2 block of C: cRC is its element in row R and column C. Use 4 reads a turn.
// The check counts them in the text, so use no loops or functions of your own.

void fold(int k)
{
    float upper = a(2 * thread.y, k), lower = a(2 * thread.y + 1, k);
    float left = b(k, 2 * thread.x), right = b(k, 2 * thread.x + 1);
    c00 += upper * left;
    c01 += upper * right;
    c10 += lower * left;
    c11 += lower * right;
}
