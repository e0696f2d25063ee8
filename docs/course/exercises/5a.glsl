// A thread computes a 2 x 2 block of C: cRC is its element in row R and column C. Use 4 reads a turn.
// The check counts them in the text, so use no loops or functions of your own.

void fold(int k)
{
    c00 += a(2 * thread.y + 0, k) * b(k, 2 * thread.x + 0);
    c01 += a(2 * thread.y + 0, k) * b(k, 2 * thread.x + 1);
    c10 += a(2 * thread.y + 1, k) * b(k, 2 * thread.x + 0);
    c11 += a(2 * thread.y + 1, k) * b(k, 2 * thread.x + 1);
}
