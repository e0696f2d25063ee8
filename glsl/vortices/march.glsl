// Ray marching: steps along each pixel's ray until a volume of corners (see corners.glsl) rises past `level`.
// It writes how far away that surface is, how brightly it is lit, the speed there, and 1; or else zeros.

#include "vortices/volume.glsl"
#include "vortices/camera.glsl"

uniform sampler2D speeds; // a volume of the same size, as criterion.glsl writes it
uniform float level, stride; // the latter in cells to a voxel
uniform int most_steps;
uniform vec3 sun;

float blend(vec4 corners, vec2 share)
{
    vec2 across = mix(corners.xz, corners.yw, share.x);
    return mix(across.x, across.y, share.y);
}

// Above `level`, at a point that is measured from the first voxel's centre.
float excess(vec3 point)
{
    point = max(point, 0.0);
    vec3 at = floor(point), share = point - at;
    return blend(mix(voxel(volume, at), voxel(volume, at + vec3(0.0, 0.0, 1.0)), share.z), share.xy) - level;
}

vec4 speeds_around(vec3 at)
{
    return vec4(voxel(speeds, at).z, voxel(speeds, at + vec3(1.0, 0.0, 0.0)).z,
                voxel(speeds, at + vec3(0.0, 1.0, 0.0)).z, voxel(speeds, at + vec3(1.0, 1.0, 0.0)).z);
}

float speed_at(vec3 point)
{
    vec3 at = floor(point), share = point - at;
    return blend(mix(speeds_around(at), speeds_around(at + vec3(0.0, 0.0, 1.0)), share.z), share.xy);
}

float rise(vec3 point, vec3 along) { return excess(point + along) - excess(point - along); }

float light_at(vec3 point, vec3 ray)
{
    vec3 inward = vec3(rise(point, vec3(0.8, 0.0, 0.0)), rise(point, vec3(0.0, 0.8, 0.0)), rise(point, vec3(0.0, 0.0, 0.8)));
    inward = normalize(inward / level + 1e-4 * ray);
    return 0.3 + 0.3 * abs(dot(inward, ray)) + 0.5 * max(-dot(inward, sun), 0.0);
}

void main()
{
    vec3 ray = own_ray(), start = eye - 0.5;
    vec2 within = passage(ray, size);
    float pace = max(0.6, (within.y - within.x) / float(most_steps - 1));
    float far = within.x, here = -1.0, before = -1.0;
    FM_REPEAT(most_steps) {
        before = here;
        here = far > within.y ? -1.0 : excess(start + far * ray);
        if (here > 0.0 || far > within.y)
            break;
        far += pace;
    }
    vec4 found = vec4(0.0);
    if (here > 0.0) {
        // The surface is between the last two steps, and each guess at it halves the doubt or better.
        float near = max(within.x, far - pace), middle = 0.5 * (near + far), there = excess(start + middle * ray);
        vec4 ends = there > 0.0 ? vec4(near, middle, before, there) : vec4(middle, far, there, here);
        far = mix(ends.x, ends.y, ends.z / (ends.z - ends.w));
        found = vec4(far * stride, light_at(start + far * ray, ray), speed_at(start + far * ray), 1.0);
    }
    FM_TARGET(0) = found;
}
