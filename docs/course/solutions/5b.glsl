// The same for a block of 2 rows and 4 columns, with 6 reads a turn.
// The check counts them in the text, so use no loops or functions of your own.

void fold(int k)
{
    int row = 2 * thread.y, col = 4 * thread.x;
    vec4 terms = vec4(b(k, col), b(k, col + 1), b(k, col + 2), b(k, col + 3));
    vec4 upper = a(row, k) * terms, lower = a(row + 1, k) * terms;
    c00 += upper.x, c01 += upper.y, c02 += upper.z, c03 += upper.w;
    c10 += lower.x, c11 += lower.y, c12 += lower.z, c13 += lower.w;
}
