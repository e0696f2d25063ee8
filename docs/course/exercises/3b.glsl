// A wave on a string with fixed ends: next = 2 now - before + 0.25 (left - 2 now + right).
// `next` feeds `now`, and `kept` feeds `before`. Reads beyond the ends give 0.

void kernel()
{
    next = now();
    kept = before();
}
