// Where a cell's neighbours are. In three dimensions a texture holds a stack of slices, one above the
// other, so a step in z is a jump of many rows.
//
// A cell on a periodic side finds its neighbour across the grid. On any other side it stands in for
// that neighbour itself: as it is at an outlet, and mirrored at a side that slips.

// A number for each side, in the order of the populations that come in from them: left, bottom, right, top;
// and back, nothing, front, nothing. A swizzle then gives each diagonal the number of a side that it comes from.
struct Sides {
    vec4 axes, poles;
};

// Each of these is such a pair.
uniform vec4 limits[2];      // a cell is on the side if it is past these, counted outward in quarters of a cell
uniform vec4 usual_steps[2]; // to the neighbour, in texture coordinates
uniform vec4 side_steps[2];  // what a cell on the side adds to that
uniform vec4 is_outlet[2], is_mirror[2];
uniform float pitch; // the rows from one slice to the next

vec3 place_of(vec2 cell)
{
#if DIMENSIONS == 3
    float slice = floor(cell.y / pitch);
    return vec3(cell.x, cell.y - slice * pitch, slice + 0.5);
#else
    return vec3(cell, 0.5);
#endif
}

// 1 for the sides that a cell is on.
Sides sides_at(vec2 cell)
{
#if EDGES
    vec3 place = place_of(cell);
    return Sides(clamp(place.xyxy * vec4(-4.0, -4.0, 4.0, 4.0) - limits[0], 0.0, 1.0),
                 clamp(place.z * vec4(-4.0, 0.0, 4.0, 0.0) - limits[1], 0.0, 1.0));
#else
    return Sides(vec4(0.0), vec4(0.0));
#endif
}

Sides steps_to_neighbours(Sides on) { return Sides(usual_steps[0] + on.axes * side_steps[0], usual_steps[1] + on.poles * side_steps[1]); }

Sides mirrors_at(Sides on) { return Sides(on.axes * is_mirror[0], on.poles * is_mirror[1]); }

// A population that has bounced off a mirror set out in the mirrored direction. `first` and `second` are 1
// where it has, across that axis of the plane; the other arguments are what it would then be.
vec4 reflected(vec4 straight, vec4 across_first, vec4 across_second, vec4 across_both, vec4 first, vec4 second)
{
#if MIRRORS
    return mix(mix(straight, across_first, first), mix(across_second, across_both, first), second);
#else
    return straight;
#endif
}
