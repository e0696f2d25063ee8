// Puts together what the rays found: the vortices, the body, which shows through them, and the far walls. The
// vortices get their colour later, from the speed; see live/colour.glsl. This writes either that or its OVERLAY.

#include "vortices/camera.glsl"

uniform sampler2D vortices, body;
uniform vec2 vortices_texel;
uniform vec3 size;
uniform float speed_unit;

vec3 backdrop()
{
    vec3 ray = own_ray();
    vec2 within = passage(ray, size);
    vec3 point = eye + within.y * ray, from_walls = min(abs(point), abs(size - point));
    vec3 on_walls = step(from_walls, vec3(1.2 * within.y * length(rightward)));
    float grey = dot(on_walls, vec3(1.0)) > 1.5 ? 0.6 : 1.0 - dot(on_walls, vec3(0.05, 0.09, 0.03));
    return vec3(within.x < within.y ? grey : 1.0);
}

void main()
{
    vec4 vortex = fm_fetch(vortices, fm_pixel() * vortices_texel), solid = fm_fetch(body, fm_pixel() * vortices_texel);
#if OVERLAY
    bool has_body = solid.w > 0.5;
    float opacity = vortex.w * (!has_body ? 1.0 : vortex.x < solid.x ? 0.4 : 0.0);
    vec3 behind = has_body ? solid.y * vec3(0.78, 0.77, 0.75) : backdrop();
    FM_TARGET(0) = vec4((1.0 - opacity) * behind + 0.12 * opacity * vortex.y, 1.0 - opacity * min(vortex.y, 1.0));
#else
    FM_TARGET(0) = vec4(vortex.z * speed_unit);
#endif
}
