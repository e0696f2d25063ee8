// Copies numbers from one grid to another of a different shape. Both count their cells row by row, so a
// fragment works out its own number, and then where the source keeps the cell with that number.
//
// The host draws a band of rows at a time, and counts from its start, so the numbers stay small and exact.

#include "prelude/divide.glsl"

#define TEXELS 0   // all four channels
#define CHANNELS 1 // some channels of each source cell become that many cells of the target
#define MASKED 2   // the same, with zeros where `second` is 1
#define PAIRS 3    // a number from `source` and one from `second`

uniform sampler2D source, second;
uniform vec2 source_texel;

uniform vec2 band_corner;
uniform float first_number; // of the band's first cell

// In each grid, rows are `stride` cells apart, and once in every `period` a row ends `gap` cells early.
// The target's period and phase are in rows, and the source's in cells.
uniform float target_stride, target_period, target_phase, target_gap;
uniform float source_stride, source_period, source_phase, source_gap;

uniform vec2 source_corner; // the texel, real or not, of the cell that numbers count from
uniform vec2 lowest, highest; // the texels that this tile of the source has

uniform float channel_count, first_channel, scale;
uniform vec4 offsets; // for each channel

void main()
{
    vec2 pixel = floor(fm_pixel()) - band_corner;
    float number = first_number + pixel.y * target_stride + pixel.x -
                   target_gap * fm_quotient(pixel.y + target_phase, target_period);
#if FORM == CHANNELS || FORM == MASKED
    vec2 channel_and_cell = divide(number, channel_count);
    number = channel_and_cell.y;
#endif
    float gaps = divide(number + source_phase, source_period).y;
    vec2 texel = source_corner + divide(number + gaps * source_gap, source_stride);
    if (texel != clamp(texel, lowest, highest))
        discard;
    vec2 at = (texel + 0.5) * source_texel;

#if FORM == TEXELS
    FM_WRITE(0, fm_numbers(source, at));
#elif FORM == PAIRS
    FM_WRITE(0, vec4(fm_number(source, at), fm_number(second, at), 0.0, 0.0));
#else
    vec4 four = fm_numbers(source, at);
#if FORM == MASKED
    four = fm_fetch(second, at).x > 0.5 ? vec4(0.0) : four;
#endif
    four = scale * four + offsets;
    float channel = first_channel + channel_and_cell.x;
    FM_WRITE(0, vec4(channel < 0.5 ? four.x : channel < 1.5 ? four.y : channel < 2.5 ? four.z : four.w));
#endif
}
