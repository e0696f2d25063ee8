// The first half of a live picture: one number for each cell that is shown. A large grid shows only
// every so many cells.

#define CHANNEL 0
#define LOGARITHM 1
#define LENGTH 2
#define CURL 3

uniform sampler2D source;
uniform vec2 source_texel;
uniform vec2 first;   // the cell for the target's first texel
uniform float stride; // the cells from one texel to the next
uniform vec2 corner;  // the texel with the source's first cell
uniform vec2 last;    // the source's last cell
uniform vec4 weights; // which channel, and in what units

vec4 at(vec2 cell) { return fm_numbers(source, (corner + cell + 0.5) * source_texel); }

// Of the velocity in the first two channels. At a side, the difference is one-sided.
float curl(vec2 cell)
{
    vec2 ahead = min(cell + 1.0, last), behind = max(cell - 1.0, 0.0);
    vec2 change = vec2(at(vec2(ahead.x, cell.y)).y - at(vec2(behind.x, cell.y)).y,
                       at(vec2(cell.x, behind.y)).x - at(vec2(cell.x, ahead.y)).x);
    return dot(change, 1.0 / max(ahead - behind, 1.0));
}

void main()
{
    vec2 cell = first + floor(fm_pixel()) * stride;
#if MEASURE == CHANNEL
    float value = dot(at(cell), weights);
#elif MEASURE == LOGARITHM
    float value = 0.30103 * log2(max(dot(at(cell), weights), 1e-12));
#elif MEASURE == LENGTH
    float value = length(at(cell).xyz) * weights.x;
#else
    float value = curl(cell) * weights.x;
#endif
    FM_WRITE(0, vec4(value));
}
