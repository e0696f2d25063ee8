// Threads. An array lies in texels in C order. One of its axes may be split: a coordinate on it is
// high x run + low, where each run starts a new row of texels. The two parts stay small enough for
// any float, however long the axis. These numbers are constants, so the compiler drops most of this.

//@ thread
struct fm_layout {
    ivec3 size;
    vec3 split;      // 1 for the split axis
    float run, runs; // its low part counts to the first, and its high part to the second
    vec3 last;       // the last element, with its low part
    vec3 across, up; // the texels in a step along each axis; a step of the high part is one row
    vec2 plane;      // the texels in all
};

const fm_layout fm_output = ${layout};
const ivec3 threads = fm_output.size;

uniform float fm_row_in_tile;  // of the target's first row
uniform float fm_row_in_array; // of the tile's
uniform vec2 fm_tile_texel;
uniform int fm_step;

vec2 fm_here; // this thread's place in its tile
vec3 fm_low;
float fm_high;
ivec3 fm_thread, thread;
int thread_index;

// The remainder and the quotient of a number below `limit`.
vec2 fm_digits(float number, float base, float limit)
{
    float high = base == 1.0 ? number : limit <= base ? 0.0 : fm_quotient(number, base);
    return vec2(base == 1.0 ? 0.0 : number - high * base, high);
}

void fm_find_thread()
{
    fm_layout l = fm_output;
    vec3 size = vec3(l.size);
    vec2 texel = floor(fm_pixel()) + vec2(0.0, fm_row_in_tile);
    vec2 row = fm_digits(texel.y + fm_row_in_array, l.runs, l.plane.y);

    // A fragment past the end of a short run repeats the last thread, so it can do no harm.
    float last_x = dot(l.last, l.across);
    if (last_x < l.plane.x - 1.0)
        texel.x = min(texel.x, row.x < l.runs - 1.0 ? l.plane.x : last_x);

    vec2 first = fm_digits(texel.x, size.x, l.plane.x);
    fm_low = l.split.x == 1.0   ? vec3(texel.x, fm_digits(row.y, size.y, size.y * size.z))
             : l.split.y == 1.0 ? vec3(first, row.y)
                                : vec3(first.x, fm_digits(first.y, size.y, size.y * l.run));
    fm_high = row.x;
    fm_here = (texel + 0.5) * fm_tile_texel;
    fm_thread = thread = ivec3(fm_low) + ivec3(l.split) * int(fm_high) * int(l.run);
    thread_index = thread.x + l.size.x * (thread.y + l.size.y * thread.z);
}

//@ edges
const int fm_error = 0, fm_clamped = 1, fm_wrapped = 2, fm_zero = 3;

//@ by index
fm_whole fm_meet_edge(int index, int size, int edge, inout bool outside)
{
    fm_whole i = fm_whole(index), n = fm_whole(size), zero = fm_whole(0);
    if (edge == fm_wrapped) { // -1, -2, ... count back from the end as 0, 1, ... count on from the start
        fm_whole rest = fm_divide(i < zero ? fm_whole(-1) - i : i, n).x;
        return i < zero ? n - fm_whole(1) - rest : rest;
    }
    if (edge == fm_clamped)
        return i < zero ? zero : i < n ? i : n - fm_whole(1);
    outside = outside || i < zero || i >= n;
    return i;
}

vec2 fm_find(fm_layout l, int edge, ivec3 index, inout bool outside)
{
    fm_whole x = fm_meet_edge(index.x, l.size.x, edge, outside);
    fm_whole y = fm_meet_edge(index.y, l.size.y, edge, outside);
    fm_whole z = fm_meet_edge(index.z, l.size.z, edge, outside);
    vec3 low = vec3(x, y, z);
    vec2 parts = vec2(dot(low, l.split), 0.0);
    if (l.runs > 1.0)
        parts = vec2(fm_divide(l.split.x == 1.0 ? x : l.split.y == 1.0 ? y : z, fm_whole(l.run)));
    low = low * (1.0 - l.split) + parts.x * l.split;
    return vec2(dot(low, l.across), dot(low, l.up) + parts.y);
}

// `block` is the elements in all the runs of the split axis.
vec2 fm_find_flat(fm_layout l, int edge, int count, int block, int index, inout bool outside)
{
    fm_whole i = fm_meet_edge(index, count, edge, outside);
    fm_whole2 parts = block < count ? fm_divide(i, fm_whole(block)) : fm_whole2(i, 0);
    return vec2(fm_divide(parts.x, fm_whole(l.plane.x))) + vec2(0.0, float(parts.y) * l.runs);
}

//@ near
vec2 fm_find_near(int edge, vec3 offset, inout bool outside)
{
    fm_layout l = fm_output;
    if (edge == fm_wrapped) // less than one lap is left
        offset -= sign(offset) * floor((abs(offset) + 0.5) / vec3(l.size)) * vec3(l.size);

    // Far from an end these distances may be rounded, but only their signs matter there.
    vec3 low = fm_low + offset;
    vec3 from_first = low + l.split * (fm_high * l.run);
    vec3 past_last = low - l.last + l.split * ((fm_high - (l.runs - 1.0)) * l.run);
    vec3 before = vec3(lessThan(offset, vec3(0.0))) * vec3(lessThan(from_first, vec3(0.0)));
    vec3 after = vec3(greaterThan(offset, vec3(0.0))) * vec3(greaterThan(past_last, vec3(0.0)));

    float high = fm_high;
    if (edge == fm_clamped) {
        low -= before * from_first + after * past_last;
    } else if (edge == fm_wrapped) {
        low += (before - after) * (l.last + 1.0);
        high += dot(before - after, l.split) * (l.runs - 1.0);
    } else {
        outside = dot(before + after, vec3(1.0)) > 0.0;
    }
    if (l.runs > 1.0) {
        // A Radeon 9600 takes floor(x) as x - fract(x), which falls a hair short of -1 just below 0.
        float carry = floor(fm_quotient(dot(low, l.split), l.run) + 0.25);
        low -= l.split * (carry * l.run);
        high += carry;
    }
    return vec2(dot(low, l.across), dot(low, l.up) + high);
}

