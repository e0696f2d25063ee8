// Cut the whole number n, below 2^24, into three bytes, with floats alone.

void kernel()
{
    high = n() / 65536.0;
    middle = 0.0;
    low = 0.0;
}
