// One round of a stable merge sort of each row. Sorted runs are merged in pairs. No thread can wait for
// another, so each finds its own element: it searches for how many of those before it come from the left run.

uniform int run, halvings;

// With NaN last.
#define PRECEDES(a, b) (a < b || (b != b && a == a))
#define KEY(i) keys(thread.y, i)

void kernel()
{
    int rank = thread.x % (2 * run), left = thread.x - rank;
    int left_length = fm_min(run, threads.x - left), right = left + left_length;
    int right_length = fm_min(run, threads.x - right);

    int low = fm_max(0, rank - right_length), high = fm_min(rank, left_length);
    for (int i = 0; i < halvings; i++) {
        int middle = low + (high - low) / 2;
        if (low < high) {
            if (PRECEDES(KEY(right + rank - middle - 1), KEY(left + middle)))
                high = middle;
            else
                low = middle + 1;
        }
    }

    int from_right = rank - low;
    bool takes_right = from_right < right_length && (low == left_length || PRECEDES(KEY(right + from_right), KEY(left + low)));
    int from = takes_right ? right + from_right : left + low;
    merged_keys = KEY(from);
    merged_order = order(thread.y, from);
}
