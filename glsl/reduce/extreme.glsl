// The items of a search for the least or LARGEST element: a rank, then the row and the column.
// They are compared in that order, so the first of equals wins. NaN outranks all, as in NumPy.

#if KEYS

#define item uvec4
bool precedes(item a, item b) { return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z; }

item judge(element x, vec2 texel)
{
    uint key = key_of(x), rank = LARGEST == 1 ? ~key : key;
#if TYPE == FLOAT32
    key += uint(key == 0x7F800000u); // -0 equals 0
    rank = key > KEY_OF_INFINITY ? 0u : LARGEST == 1 ? ~key : key + 1u;
#endif
    return uvec4(rank, texel.yx, 0u);
}

#else

#define item vec4
bool precedes(item a, item b) { return dot(vec4(lessThan(a, b)) - vec4(lessThan(b, a)), vec4(4, 2, 1, -8)) > 0.0; }

item judge(float x, vec2 texel)
{
    bool is_nan = FM_INFINITIES == 1 && !(x < 0.0 || x >= 0.0);
    return vec4(is_nan ? 0.0 : LARGEST == 1 ? -x : x, texel.yx, is_nan);
}

#endif

item combine(item a, item b) { return precedes(b, a) ? b : a; }
void store(item best) { WRITE(best); }

// Past the edge it takes the last element again, which changes nothing.
item load(vec2 texel)
{
#if FIRST
    texel.y = min(texel.y, extent.y - 1.0);
    texel.x = min(texel.x, row_length(texel.y) - 1.0);
    return judge(fm_number(source, (texel + 0.5) * source_texel), texel);
#else
    return fm_numbers(source, (texel + 0.5) * source_texel);
#endif
}
