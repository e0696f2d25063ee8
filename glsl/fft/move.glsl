// Between two arrays, of real and of imaginary parts, and the transform's own texture.

#include "prelude/divide.glsl"

uniform float width;  // of the transform's texture
uniform vec3 folding; // an array's width, and the rows and elements in a block of it; see core/layout.h
uniform vec2 tile;    // the first row of the array's texture at hand, and its height

#if TO_ARRAYS

uniform sampler2D source;
uniform vec2 source_texel;
uniform vec2 part; // the scale, and 1 to take the imaginary part

void main()
{
    vec2 pixel = floor(fm_pixel()), row = divide(tile.x + pixel.y, folding.y);
    float index = row.y * folding.z + row.x * folding.x + pixel.x;
    vec2 number = fm_numbers(source, (divide(index, width) + 0.5) * source_texel).xy;
    FM_WRITE(0, vec4(part.x * (part.y > 0.5 ? number.y : number.x)));
}

#else

uniform sampler2D real, imaginary;
uniform vec2 real_texel;

void main()
{
    vec2 pixel = floor(fm_pixel()), block = divide(pixel.y * width + pixel.x, folding.z);
    vec2 texel = divide(block.x, folding.x) + vec2(0.5, block.y * folding.y - tile.x + 0.5);
    if (texel.y < 0.0 || texel.y > tile.y)
        discard;
    FM_WRITE(0, vec4(fm_number(real, texel * real_texel), fm_number(imaginary, texel * real_texel), 0.0, 0.0));
}

#endif
