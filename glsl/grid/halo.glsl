// A grid larger than a texture is cut into tiles. Each has a border of one texel, its halo, which this
// fills from the edge of the next tile.

uniform sampler2D neighbour[PLANES];
uniform vec2 neighbour_texel;
uniform vec2 shift; // from a texel of the halo to the neighbour's texel for the same cell

#define COPY(n) FM_WRITE(n, (n + 1 == PLANES && LAST_CHANNELS == 1 ? vec4(fm_number(neighbour[n], at)) : fm_numbers(neighbour[n], at)))

void main()
{
    vec2 at = (fm_pixel() + shift) * neighbour_texel;
    COPY(0);
#if PLANES > 1
    COPY(1);
#endif
#if PLANES > 2
    COPY(2);
#endif
#if PLANES > 3
    COPY(3);
#endif
#if PLANES > 4
    COPY(4);
#endif
#if PLANES > 5
    COPY(5);
#endif
}
