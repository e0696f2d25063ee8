// Cut the whole number n, below 2^24, into three bytes, with floats alone.

void kernel()
{
    high = floor(n() / 65536.0);
    middle = floor(n() / 256.0) - 256.0 * high;
    low = n() - 256.0 * floor(n() / 256.0);
}
