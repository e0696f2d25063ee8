// Long multiplication for chips with 17-bit floats, no loops and 64 instructions. A fragment is one
// candidate, and a few passes make one squaring. Each pass does ROWS rows of the schoolbook method.
//
// A number is WORDS texels, and its limbs are dealt out to them like cards: first to each w, then to
// each x, y and z. So one instruction multiplies four limbs, and to move every limb down a place,
// only one texel needs a swizzle. That order of channels makes it one which a Radeon 9600 has.
//
// After each row the sums are divided by BASE, mod q, with no division: their lowest limb is taken off,
// and comes back times 1 / BASE mod q. With R = BASE^limbs, all the rows turn x into x^2 / R.
//
// Exactness. A carry moves only one place in a pass, so limbs are fat: above BASE, but at most F. The
// last pass may double them, and thins them to at most L. With up to 3 rows, no column passes C:
//
//     C = F + 3 (L^2 + 127^2) + C / BASE     F = 127 + C / BASE     L = 127 + 2 F / BASE
//       = 110,736                              = 992                  = 142
//
// C is below 2^17, and a half float holds F. Limbs are kept divided by BASE, which only moves the point,
// and nothing is negative. So nothing is rounded, however the chip would round and in whatever order it adds.

#define BASE 128.0

uniform sampler2D x[WORDS], sums[WORDS];
uniform sampler2D per_base[WORDS]; // 1 / BASE mod q, whose limbs alone are whole numbers
uniform vec2 per_base_texel;

vec4 own[4], reducer[4], s[WORDS];

// A Radeon 9600 has no floor(). Without the 1 its compiler would see one, and work out fract() twice.
#define WHOLE(a) ((a) - fm_one * fract(a))

// Leaves each limb its fraction, and gives it the whole part of the one below.
void carry()
{
    const float down = 1.0 / BASE;
    vec4 last = WHOLE(s[WORDS - 1]);
    for (int i = WORDS - 1; i > 0; i--)
        s[i] = fract(s[i]) + WHOLE(s[i - 1]) * down;
    s[0] = fract(s[0]) + last.w * vec4(down, 0.0, 0.0, 0.0) + last.zxyw * vec4(0.0, down, down, 0.0);
}

void add_row(float multiplier)
{
    for (int i = 0; i < WORDS; i++)
        s[i] += multiplier * own[i];

    vec4 lowest = s[0];
    for (int i = 0; i < WORDS - 1; i++)
        s[i] = fract(lowest.w) * reducer[i] + s[i + 1];
    s[WORDS - 1] = fract(lowest.w) * reducer[WORDS - 1] + lowest.yzxx * vec4(1.0, 1.0, 0.0, 1.0);
    s[0] += WHOLE(lowest.w) * vec4(0.0, 0.0, 0.0, 1.0 / BASE);
}

// `n` must be a constant. At run time a chip with no integers multiplies by a third, and 3 / 3 gives 0.
#define LIMB(n) (BASE * own[(n) - (n) / WORDS * WORDS].wxyz[(n) / WORDS])

// A sampler's index must be a constant.
#define WORD(samplers, i) (i < WORDS ? fm_fetch(samplers[i < WORDS ? i : 0], here) : vec4(0.0))
#define FETCH(into, samplers) \
    into[0] = WORD(samplers, 0), into[1] = WORD(samplers, 1), into[2] = WORD(samplers, 2), into[3] = WORD(samplers, 3)

void main()
{
    vec2 here = fm_pixel() * per_base_texel;
    vec4 so_far[4];
    FETCH(own, x), FETCH(reducer, per_base), FETCH(so_far, sums);
    for (int i = 0; i < WORDS; i++)
        s[i] = FIRST_ROW == 0 ? vec4(0.0) : so_far[i];

#if ROWS > 0
    add_row(LIMB(FIRST_ROW));
#endif
#if ROWS > 1
    add_row(LIMB(FIRST_ROW + 1));
#endif
#if ROWS > 2
    add_row(LIMB(FIRST_ROW + 2));
#endif
    carry();
#if FACTOR
    for (int i = 0; i < WORDS; i++)
        s[i] *= float(FACTOR);
    carry();
#endif
    FM_TARGET(0) = s[0];
#if WORDS > 1
    FM_TARGET(1) = s[1];
#endif
#if WORDS > 2
    FM_TARGET(2) = s[2];
#endif
#if WORDS > 3
    FM_TARGET(3) = s[3];
#endif
}
