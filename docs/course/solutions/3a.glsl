// Rule 90, on a ring: a cell is 1 if exactly one of its two neighbours was. `next` feeds `now`.

void kernel() { next = float(now_near(-1) != now_near(1)); }
