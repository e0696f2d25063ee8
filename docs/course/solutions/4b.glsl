// A histogram: element i counts the values that equal i. C would scatter, as in counts[values[k]]++.
// The fold runs over the whole input, `values`.

void fold(int k) { counts += float(int(values(k)) == thread.x); }
