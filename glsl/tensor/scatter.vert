// Scatter-add. A fragment can write only to its own pixel, but a vertex chooses where it lands. So each
// element is drawn as a point on its place, and blending adds up all that land there.

attribute float fm_point;
uniform float fm_first_point;

uniform sampler2D places, weights;
uniform vec2 places_texel;
uniform float is_weighted;

// Both vectors are wrapped into rows: each has its width and the reciprocal, and a row to start from.
uniform vec2 source_rows, target_rows;
uniform float source_row, target_row;
uniform vec2 fm_target_size;

// The target holds several copies of its places, and the points take turns at them.
uniform float copies, place_count;

varying vec4 term;

vec2 centre_of(float number, vec2 rows)
{
    float row = floor(number * rows.y);
    return vec2(number - row * rows.x, row) + 0.5;
}

void main()
{
    float number = fm_first_point + fm_point;
    vec2 own = (centre_of(number, source_rows) + vec2(0.0, source_row)) * places_texel;
    float place = texture2D(places, own).x, copy = fract(number / copies) * copies;
    term = vec4(is_weighted > 0.0 ? texture2D(weights, own).x : 1.0);

    vec2 aim = (centre_of(copy * place_count + place, target_rows) - vec2(0.0, target_row)) / fm_target_size;
    gl_Position = vec4(place >= 0.0 ? 2.0 * aim - 1.0 : vec2(9.0), 0.0, 1.0);
    gl_PointSize = 1.0;
}
