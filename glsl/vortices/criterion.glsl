// A vortex is where the fluid turns more than it is stretched (Hunt, Wray and Moin, 1988). Q measures by how
// much. From a volume of velocities, this writes Q, its positive part and the speed.

#include "vortices/volume.glsl"

uniform float per_speed; // so that the numbers are near 1

vec3 slope(vec3 at, vec3 along) { return 0.5 * per_speed * (voxel(volume, at + along).xyz - voxel(volume, at - along).xyz); }

void main()
{
    vec3 at = own_voxel();
    vec3 x = slope(at, vec3(1.0, 0.0, 0.0)), y = slope(at, vec3(0.0, 1.0, 0.0)), z = slope(at, vec3(0.0, 0.0, 1.0));
    float q = -0.5 * (x.x * x.x + y.y * y.y + z.z * z.z) - (x.y * y.x + x.z * z.x + y.z * z.y);
    FM_TARGET(0) = at.z < size.z ? vec4(q, max(q, 0.0), length(voxel(volume, at).xyz), 0.0) : vec4(0.0);
}
