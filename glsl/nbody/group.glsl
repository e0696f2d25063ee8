// A fetch costs more than a pair's arithmetic. So a fragment looks after GROUP bodies, and each body that
// it fetches pulls on them all. They lie in one row, a band apart, and each has a target of its own.
//
// With POTENTIAL it sums G m / r in place of the acceleration.

#include "nbody/slice.glsl"

uniform sampler2D own_bodies, bodies;
uniform float softening_squared;

float square(vec3 apart, float softening)
{
#if FM_LOOPS
    return apart.z * apart.z + (apart.y * apart.y + (apart.x * apart.x + softening));
#else
    return dot(apart, apart) + softening; // a dot product is one instruction on those chips
#endif
}

float pull(float mass, float squared)
{
#if POTENTIAL
    return mass * inversesqrt(squared);
#elif DIVIDES
    return mass / (squared * sqrt(squared)); // a CPU makes an inverse root by dividing anyway
#else
    float inverse = inversesqrt(squared);
    return mass * inverse * (inverse * inverse);
#endif
}

void main()
{
    vec2 own, at;
    float itself;
    find_bodies(own, at, itself);
    vec3 positions[GROUP], sums[GROUP];
    for (int i = 0; i < GROUP; i++) {
        positions[i] = fm_numbers(own_bodies, own + vec2(float(i) / float(GROUP), 0.0)).xyz;
        sums[i] = vec3(0.0);
    }
    float next = bodies_texel.x;
    float softening = softening_squared; // llvmpipe would load a uniform again in each iteration

    FM_REPEAT(turns) {
        // Fetching first gives each time to arrive.
        vec4 others[TURN];
        for (int j = 0; j < TURN; j++)
            others[j] = fm_numbers(bodies, at + vec2(float(j) * next, 0.0));
        for (int i = 0; i < GROUP; i++) {
            // Each step is made for all the pairs before the next, so that none waits on the one before.
            vec3 apart[TURN];
            float squared[TURN], strength[TURN];
            for (int j = 0; j < TURN; j++) {
                apart[j] = others[j].xyz - positions[i];
                squared[j] = square(apart[j], softening);
            }
            for (int j = 0; j < TURN; j++)
                strength[j] = pull(others[j].w, squared[j]);
            for (int j = 0; j < TURN; j++) {
#if POTENTIAL
                sums[i].x += at.x + float(j) * next == itself + float(i) / float(GROUP) ? 0.0 : strength[j];
#else
                sums[i] += strength[j] * apart[j];
#endif
            }
        }
        at.x += float(TURN) * next;
    }

    FM_WRITE(0, vec4(sums[0], 0.0));
#if GROUP >= 2
    FM_TARGET(1) = vec4(sums[1], 0.0);
#endif
#if GROUP >= 4
    FM_TARGET(2) = vec4(sums[2], 0.0);
    FM_TARGET(3) = vec4(sums[3], 0.0);
#endif
#if GROUP >= 8
    FM_TARGET(4) = vec4(sums[4], 0.0);
    FM_TARGET(5) = vec4(sums[5], 0.0);
    FM_TARGET(6) = vec4(sums[6], 0.0);
    FM_TARGET(7) = vec4(sums[7], 0.0);
#endif
}
