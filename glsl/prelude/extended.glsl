// Float-float arithmetic: a number is a pair of floats, x[0] + x[1], where x[1] holds what x[0] had to
// round away. That gives about 14 digits, from 1e-23 to 1e34. The methods are Knuth's and Dekker's.
//
// In algebra (a + b) - a is b, so a compiler would drop the very rounding errors that we are after.
// fm_one and fm_nought stand in its way.
//
// A pair is a vec2. extended4.glsl includes this file a second time, for four pairs at once.

#ifndef FM_PAIR
#define FM_PAIR vec2
#define FM_REAL float
#endif

// A rounded sum, and exactly what the rounding lost.
FM_PAIR fm_exact_sum(FM_REAL a, FM_REAL b)
{
    FM_REAL sum = (a + b) * fm_one, from_b = sum - a, from_a = sum - from_b * fm_one;
    return FM_PAIR(sum, (a - from_a) * fm_one + (b - from_b));
}

// The same in half the steps, where `small` is no larger than `large`.
FM_PAIR fm_tidy(FM_REAL large, FM_REAL small)
{
    FM_REAL sum = (large + small) * fm_one;
    return FM_PAIR(sum, small - (sum - large) * fm_one);
}

// Two parts of 12 bits, so that any product of two parts is exact.
FM_PAIR fm_halves(FM_REAL a)
{
    FM_REAL spread = 4097.0 * a + fm_nought, top = spread - (spread - a) * fm_one;
    return FM_PAIR(top, a - top * fm_one);
}

FM_PAIR fm_exact_product(FM_REAL a, FM_REAL b)
{
    FM_PAIR x = fm_halves(a), y = fm_halves(b);
    FM_REAL product = a * b + fm_nought;
    return FM_PAIR(product, x[0] * y[0] - product + x[0] * y[1] + x[1] * y[0] + x[1] * y[1]);
}

// Its error is small beside the larger operand, which is all that a running sum needs.
FM_PAIR fm_accumulate(FM_PAIR a, FM_PAIR b)
{
    FM_PAIR high = fm_exact_sum(a[0], b[0]);
    return fm_tidy(high[0], high[1] + (a[1] + b[1]));
}

// Its error is small beside the result, even where the operands cancel.
FM_PAIR fm_pair_add(FM_PAIR a, FM_PAIR b)
{
    FM_PAIR high = fm_exact_sum(a[0], b[0]), low = fm_exact_sum(a[1], b[1]);
    high = fm_tidy(high[0], high[1] + low[0]);
    return fm_tidy(high[0], high[1] + low[1]);
}

// Not yet tidy: its low part may be a few times too large.
FM_PAIR fm_loose_product(FM_PAIR a, FM_PAIR b)
{
    FM_PAIR high = fm_exact_product(a[0], b[0]);
    return FM_PAIR(high[0], high[1] + (a[0] * b[1] + a[1] * b[0]));
}

FM_PAIR fm_pair_mul(FM_PAIR a, FM_PAIR b)
{
    FM_PAIR product = fm_loose_product(a, b);
    return fm_tidy(product[0], product[1]);
}

// Long division, with a float for a digit.
FM_PAIR fm_pair_div(FM_PAIR a, FM_PAIR b)
{
    FM_REAL first = a[0] / b[0] + fm_nought;
    FM_PAIR left = fm_accumulate(a, -fm_loose_product(b, FM_PAIR(first, FM_REAL(0.0))));
    return fm_tidy(first, left[0] / b[0] + fm_nought);
}

// One step of Newton's method doubles the digits of the chip's own root.
FM_PAIR fm_pair_sqrt(FM_PAIR a)
{
    FM_REAL root = sqrt(a[0]) + fm_nought;
    FM_PAIR left = fm_accumulate(a, -fm_exact_product(root, root));
    return fm_tidy(root, left[0] / max(2.0 * root, 1e-30) + fm_nought);
}

#undef FM_PAIR
#undef FM_REAL
