// In the kernel language, so that it can read an array of any layout: picks the elements that a live
// window shows. A line before it defines ELEMENT(row, col).

uniform vec2 stride; // below 1 where the picture has more texels than the array has elements
uniform int slice;

void kernel()
{
    ivec2 at = ivec2((vec2(thread.xy) + 0.5) * stride);
    shown = float(ELEMENT(at.y, at.x));
}
