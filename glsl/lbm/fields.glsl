// Writes a texel for each cell in a window, with what is WANTED of it.

#define FIELDS 0 // its velocity and its density
#define FAULTS 1 // 1 if those are past all reason
#define SOUND 2  // the strength of the wave that is on its way to an outlet

#include "lbm/lattice.glsl"
#include "lbm/window.glsl"

uniform vec3 force;
uniform vec3 outward;    // through that outlet
uniform float impedance; // the density that a wave has for its speed

#define CHOOSE(i, place) if (cell - SIDE * texel == place) fields = vec4(momentum(left[i]) - 0.5 * force, left[i].density)

void main()
{
    vec2 cell = cell_in_window(), texel = floor(cell / SIDE);
    vec4 fields = vec4(0.0);
    load(texel + 0.5);
    EACH_CELL(CHOOSE)

    // Nothing may pass the speed of sound. NaN fails this test too, as does what an old chip has for it.
    bool sane = dot(fields.xyz, fields.xyz) < 1.0 / 3.0 && abs(fields.w) < 16.0;
#if WANTED == FIELDS
    FM_WRITE(0, sane ? fields : vec4(0.0));
#elif WANTED == FAULTS
    FM_WRITE(0, vec4(sane ? 0.0 : 1.0));
#else
    // An eddy carries momentum out, and is silent only if the pressure makes room for that.
    float u = dot(fields.xyz, outward);
    FM_WRITE(0, vec4(fields.w + (impedance - 3.0 * u) * u));
#endif
}
