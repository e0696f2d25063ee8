// The same for a block of 2 rows and 4 columns, with 6 reads a turn.
// The check counts them in the text, so use no loops or functions of your own.

void fold(int k)
{
    c00 = c01 = c02 = c03 = 0.0;
    c10 = c11 = c12 = c13 = 0.0;
}
