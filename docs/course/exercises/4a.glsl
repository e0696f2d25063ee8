// After 5 steps, element 0 is the greatest of up to 32 numbers, which may all be negative.
// `next` feeds `now`, and a read past the end gives the last element.

void kernel()
{
    next = now();
}
