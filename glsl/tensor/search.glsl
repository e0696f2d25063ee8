// Binary search: how many of the sorted elements come before each value.

uniform bool or_equal;
uniform int halvings;

// With NaN last.
#define PRECEDES(a, b) (a < b || (b != b && a == a))

void kernel()
{
    int low = 0, high = sorted_size.x;
    for (int i = 0; i < halvings; i++) {
        int middle = low + (high - low) / 2;
        if (low < high) {
            if (or_equal ? PRECEDES(value(), sorted(middle)) : !PRECEDES(sorted(middle), value()))
                high = middle;
            else
                low = middle + 1;
        }
    }
    count = low;
}
