// The items of a sum. Integers are added in 64 bits, as two words, so no sum of them overflows.

#if TYPE == FLOAT32

#define item float
item combine(item a, item b) { return a + b; }
void store(item sum) { WRITE(vec4(sum)); }

item load(vec2 texel)
{
    float x = fm_number(source, (texel + 0.5) * source_texel);
    return is_element(texel) ? x : 0.0;
}

#else

#define item uvec2
item combine(item a, item b) { return a + b + uvec2(0u, a.x + b.x < a.x); }
void store(item sum) { WRITE(uvec4(sum, 0u, 0u)); }

item load(vec2 texel)
{
    uvec2 x = fm_numbers(source, (texel + 0.5) * source_texel).xy;
    if (FIRST == 1)
        x.y = TYPE == INT32 && int(x.x) < 0 ? ~0u : 0u;
    return is_element(texel) ? x : uvec2(0u);
}

#endif
