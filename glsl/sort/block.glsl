// A block is the 32 keys that one fragment writes: four to a texel, in each of eight layers. Within a block
// a bitonic network sorts them, with no branch and no fetch.

const uint LAST = ~0u; // fills the space past the end

void order(inout uvec4 low, inout uvec4 high)
{
    uvec4 least = min(low, high);
    high = max(low, high);
    low = least;
}

// Keys that rise and then fall, in any rotation, are bitonic. Ordering one half against the other leaves
// two bitonic halves, one all below the other. So these sort 4, 8, 16 and 32 such keys.
void finish(inout uvec4 a)
{
    a = uvec4(min(a.xy, a.zw), max(a.xy, a.zw));
    a = uvec4(min(a.xz, a.yw), max(a.xz, a.yw)).xzyw;
}

void finish(inout uvec4 a, inout uvec4 b)
{
    order(a, b);
    finish(a); finish(b);
}

void finish(inout uvec4 a, inout uvec4 b, inout uvec4 c, inout uvec4 d)
{
    order(a, c); order(b, d);
    finish(a, b); finish(c, d);
}

void write_block(uvec4 a, uvec4 b, uvec4 c, uvec4 d, uvec4 e, uvec4 f, uvec4 g, uvec4 h)
{
    order(a, e); order(b, f); order(c, g); order(d, h);
    finish(a, b, c, d); finish(e, f, g, h);
    FM_TARGET(0) = a, FM_TARGET(1) = b, FM_TARGET(2) = c, FM_TARGET(3) = d;
    FM_TARGET(4) = e, FM_TARGET(5) = f, FM_TARGET(6) = g, FM_TARGET(7) = h;
}
