// Packs each 2 x 2 texels of an array into the four channels of one, row by row, or unpacks them again.

#if FM_WORDS
#define four uvec4
uniform usampler2D source;
#else
#define four vec4
uniform sampler2D source;
#endif
uniform vec2 source_texel;

four texel_at(vec2 place) { return fm_numbers(source, (place + 0.5) * source_texel); }

void main()
{
#if PACKS
    vec2 first = 2.0 * floor(fm_pixel());
    FM_TARGET(0) = four(texel_at(first).x, texel_at(first + vec2(1.0, 0.0)).x, texel_at(first + vec2(0.0, 1.0)).x,
                        texel_at(first + 1.0).x);
#else
    four block = texel_at(floor(0.5 * fm_pixel()));
    bvec2 is_second = greaterThan(fract(0.5 * fm_pixel()), vec2(0.5));
    FM_TARGET(0) = four(is_second.y ? (is_second.x ? block.w : block.z) : (is_second.x ? block.y : block.x));
#endif
}
