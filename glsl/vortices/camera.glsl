// Each pixel looks along a ray from the eye.

uniform vec3 eye, to_corner, rightward, upward; // the last three give the direction of each pixel

vec3 own_ray() { return normalize(to_corner + fm_pixel().x * rightward + fm_pixel().y * upward); }

// How far along it the ray enters and leaves a box that starts at the origin. It misses if those are out of order.
vec2 passage(vec3 ray, vec3 box)
{
    vec3 per_length = 1.0 / (ray + 1e-9), low = -eye * per_length, high = (box - eye) * per_length;
    vec3 enters = min(low, high), leaves = max(low, high);
    return vec2(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(leaves.x, min(leaves.y, leaves.z)));
}
