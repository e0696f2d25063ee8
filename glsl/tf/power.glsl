// Trial factoring: q divides 2^p - 1 exactly when 2^-p mod q is 1. This works out that residue for
// the candidates q = first + offset x stride, by Montgomery's method, which never divides.
//
// With R = BASE^LIMBS, one step turns x into x^2 / R or 2 x^2 / R, mod q. On powers of two that
// doubles the exponent and adds a bit, so from the right small power the steps arrive at 2^-p.
//
// Bounds. The host picks LIMBS so that 8 q <= R. If x < 2 q, a step gives less than
// (2 x^2 + R q) / R < (8 q / R + 1) q <= 2 q. The start has x^2 < R, which also gives less than 2 q.
// So x always fits its limbs. A column of sums collects at most 2 LIMBS products of two limbs from
// the doubled square, LIMBS from the multiples of q, and a carry smaller than one more product.

#if FM_INT64
#include "tf/wide_limbs.glsl"
#else
#include "tf/float_limbs.glsl"
#endif

#define LIMB_OR_ZERO(x, i) ((i) < LIMBS ? x[(i) < LIMBS ? (i) : 0] : limb(0))

// Compilers unroll one short loop, but not two nested ones, and then keep the limbs in slow memory.
// The actions are macros because ES 1.00 takes no function's parameter as an index.
#define AT(i, action) if (i < LIMBS) { action((i < LIMBS ? i : 0)) }
#define FOUR(i, action) AT(i, action) AT(i + 1, action) AT(i + 2, action) AT(i + 3, action)
#define FOR_EACH_LIMB(action) FOUR(0, action) FOUR(4, action) FOUR(8, action)

uniform sampler2D offsets; // four candidates to a texel
uniform sampler2D numbers; // texel i of row 0 is limb i of `first` and `stride`; of row 1, the start
uniform vec2 offsets_texel, numbers_texel;
uniform int steps;
uniform vec2 doublings; // a bit for each step, as two binary fractions of 16 bits

limb q[LIMBS], x[LIMBS];
limb q_inverse; // -1 / q, mod BASE

vec4 number_texel(int i, float row)
{
    return fm_fetch(numbers, vec2(float(i) + 0.5, row + 0.5) * numbers_texel);
}

void set_candidates(vec4 offset)
{
    sum parts[LIMBS + OFFSET_LIMBS], rest = sum(limb(offset));
    limb stride[LIMBS];
    for (int i = 0; i < LIMBS + OFFSET_LIMBS; i++)
        parts[i] = sum(0);
    for (int i = 0; i < LIMBS; i++) {
        vec4 given = number_texel(i, 0.0);
        parts[i] = sum(from_halves(given.xy));
        stride[i] = from_halves(given.zw);
        x[i] = from_halves(number_texel(i, 1.0).xy);
    }
    for (int j = 0; j < OFFSET_LIMBS; j++) {
        for (int i = 0; i < LIMBS; i++)
            parts[i + j] += times(stride[i], low(rest));
        rest = high(rest);
    }
    for (int i = 0; i < LIMBS; i++) {
        q[i] = low(parts[i]);
        parts[i + 1] += high(parts[i]);
    }

    // Any odd number is its own inverse mod 8, and each of Newton's steps doubles the good bits.
    q_inverse = complement(q[0]) + limb(1);
    for (int i = 0; i < INVERSE_STEPS; i++)
        q_inverse = low_product(q_inverse, low_product(q_inverse, q[0]) + limb(2));
}

limb factor; // 1 or 2
sum columns[2 * LIMBS];

// x[i] x[j] and x[j] x[i] are one product, counted twice.
#define ADD_ROW_OF_SQUARE(i) \
    limb scaled = factor * x[i]; \
    for (int j = i; j < LIMBS; j++) \
        columns[i + j] += times(j == i ? scaled : twice(scaled), x[j]);

// Adding a multiple of q changes nothing mod q. This one makes limb i zero.
#define CLEAR_LIMB(i) \
    limb multiple = low_product(low(columns[i]), q_inverse); \
    for (int j = 0; j < LIMBS; j++) \
        columns[i + j] += times(multiple, q[j]); \
    columns[i + 1] += high(columns[i]);

// x = factor x^2 / R, mod q.
void square()
{
    for (int i = 0; i < 2 * LIMBS; i++)
        columns[i] = sum(0);
    FOR_EACH_LIMB(ADD_ROW_OF_SQUARE)
    FOR_EACH_LIMB(CLEAR_LIMB)

    // The lower half is now zero, so dividing by R means keeping the upper.
    sum carry = sum(0);
    for (int i = 0; i < LIMBS; i++) {
        carry += columns[LIMBS + i];
        x[i] = low(carry);
        carry = high(carry);
    }
}

// Subtracts q where x is at least q: adding R - q carries out of the top just then.
void finish()
{
    limb less[LIMBS];
    sum carry = sum(1);
    for (int i = 0; i < LIMBS; i++) {
        carry += sum(x[i] + complement(q[i]));
        less[i] = low(carry);
        carry = high(carry);
    }
    for (int i = 0; i < LIMBS; i++)
        x[i] += limb(carry) * (less[i] - x[i]);
}

void find_residues(vec4 offset)
{
    set_candidates(offset);
    vec2 bits = doublings;
    FM_REPEAT(steps) {
        vec2 shifted_out = floor(2.0 * bits);
        bits = 2.0 * bits - shifted_out + vec2(shifted_out.y / 65536.0, 0.0);
        factor = limb(1.0 + shifted_out.x);
        square();
    }
    finish();
}

#if SHOW_RESIDUES

// For tests: one piece of each whole residue.
uniform int piece;

void main()
{
    find_residues(fm_fetch(offsets, fm_pixel() * offsets_texel));
    FM_TARGET(0) = piece == 0 ? PIECE(x, 0) : piece == 1 ? PIECE(x, 1) : piece == 2 ? PIECE(x, 2) :
                   piece == 3 ? PIECE(x, 3) : piece == 4 ? PIECE(x, 4) : PIECE(x, 5);
}

#else

// A fragment takes a group of 16 candidates and writes one number: 1 plus the sum of their residues'
// lowest 18 bits, so that the host can check any group that it likes. It is negative if a residue
// ends in 1, as a factor's does, or like that of a candidate planted by the host.
uniform float planted_ending;
uniform int texels_per_group;

void main()
{
    vec4 total = vec4(0.0), matches = vec4(0.0);
    vec2 at = vec2(4.0 * floor(fm_pixel().x) + 0.5, fm_pixel().y);
    FM_REPEAT(texels_per_group) {
        find_residues(fm_fetch(offsets, at * offsets_texel));
        vec4 ending = PIECE(x, 0);
        total += ending;
        matches += vec4(equal((ending - 1.0) * (ending - planted_ending), vec4(0.0)));
        at.x += 1.0;
    }
    float summary = 1.0 + dot(total, vec4(1.0));
    FM_TARGET(0) = vec4(dot(matches, vec4(1.0)) > 0.0 ? -summary : summary);
}

#endif
