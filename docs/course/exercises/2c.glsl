// The picture a has the shape (rows, columns, 3). z has its colours in planes: (3, rows, columns).

void kernel() { z = a(thread_index); }
