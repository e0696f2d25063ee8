// simple.glsl in float-float arithmetic. A pair is now so much work that fetches no longer matter.

#include "nbody/slice.glsl"
#include "prelude/precision.glsl"

uniform sampler2D own_bodies[2], bodies[2];
uniform vec2 softening_squared; // as a float-float number

// The chip's own root is off by a factor of sqrt(1 - miss), and two terms of a series undo that.
vec2 inverse_root(vec2 squared)
{
    // Much closer than this, the force would overflow. It also leaves out a body's pull on itself.
    float guess = squared[0] < 1e-22 ? 0.0 : inversesqrt(squared[0]) + fm_nought;
    vec2 nearly_one = fm_loose_product(fm_exact_product(guess, guess), squared);
    float miss = (1.0 - nearly_one[0]) * fm_one - nearly_one[1];
    return vec2(guess, guess * miss * (0.5 + 0.375 * miss));
}

void main()
{
    vec2 own, at;
    float itself;
    find_bodies(own, at, itself);
    numbers position = FETCH(own_bodies, own), sum = numbers(0.0);
    float next = bodies_texel.x;
    vec2 softening = softening_squared; // llvmpipe would load a uniform again in each iteration

    FM_REPEAT(turns) {
        numbers other = FETCH(bodies, at), apart = add(other, -position);
        numbers squares = fm_loose_product(apart, apart);
        vec2 squared = softening;
        for (int axis = 0; axis < 3; axis++)
            squared = fm_accumulate(squared, vec2(squares[0][axis], squares[1][axis]));
        vec2 inverse = inverse_root(squared);
        inverse = fm_tidy(inverse[0], inverse[1]);
        vec2 depth = fm_loose_product(vec2(other[0].w, other[1].w), inverse);
#if POTENTIAL
        sum = add(sum, fm_four_of(at.x == itself ? vec2(0.0) : depth));
#else
        vec2 strength = fm_pair_mul(depth, fm_loose_product(inverse, inverse));
        sum = add(sum, fm_loose_product(fm_four_of(strength), apart));
#endif
        at.x += next;
    }
    write(numbers(vec4(sum[0].xyz, 0.0), vec4(sum[1].xyz, 0.0)));
}
