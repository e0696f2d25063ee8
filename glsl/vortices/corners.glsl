// Old chips cannot blend between a float texture's texels. So each voxel gets the first number of the four
// around it in its slice, and a ray then needs two fetches at each step in place of eight.

#include "vortices/volume.glsl"

void main()
{
    vec3 at = own_voxel();
    FM_TARGET(0) = vec4(voxel(volume, at).x, voxel(volume, at + vec3(1.0, 0.0, 0.0)).x,
                        voxel(volume, at + vec3(0.0, 1.0, 0.0)).x, voxel(volume, at + vec3(1.0, 1.0, 0.0)).x);
}
