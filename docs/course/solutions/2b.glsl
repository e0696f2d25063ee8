// z is the matrix a at half its height and width. Each element is the mean of a 2 x 2 block.

void kernel()
{
    int row = 2 * thread.y, col = 2 * thread.x;
    z = (a(row, col) + a(row, col + 1) + a(row + 1, col) + a(row + 1, col + 1)) / 4.0;
}
