// A shader that measures the flow looks at some of a tile's cells: a box of them, a plane, or every so many.

uniform vec2 origin, across, up; // the first cell, and the steps for a pixel to the right and for one upward
uniform vec2 row_gap;            // after every so many rows, so many are passed over, to get to the next slice

vec2 cell_in_window()
{
    vec2 pixel = floor(fm_pixel());
#if DIMENSIONS == 3
    pixel.y += row_gap.y * fm_quotient(pixel.y, row_gap.x);
#endif
    return origin + pixel.x * across + pixel.y * up;
}
