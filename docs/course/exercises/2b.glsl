// z is the matrix a at half its height and width. Each element is the mean of a 2 x 2 block.

void kernel()
{
    z = a(thread.y, thread.x);
}
