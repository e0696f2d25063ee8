/* The modular power as a few passes of glsl/tf/rows.glsl for each step. With R = BASE^limbs, a step
 * turns x into x^2 / R or twice that, mod q.
 *
 * Bounds. Each row adds less than BASE q, after its division. So a step gives less than
 * 2 (x^2 / R + BASE q). There are limbs enough for 16 BASE q <= R, so if x <= 4 BASE q, that is
 * less than 4 BASE q again. On the way, the sums stay below 1.2 (x + BASE q) < R. No limb is
 * negative, so the top one never has anything to carry.
 */
#include <math.h>

#include "jobs/tf/method.h"

enum {
    LIMB_BITS = 7,
    BASE = 1 << LIMB_BITS,
    MOST_WORDS = 4,
    MOST_ROWS = 3, /* in a pass */
    LARGEST_THIN = 142
};

/* A texel's channels. The lowest limbs are in W, and then come X, Y and Z. */
enum {
    X,
    Y,
    Z,
    W
};

/* Each number is MOST_WORDS textures. x and the sums take turns in the three from TURNS on. */
enum {
    PER_BASE,
    START, /* the same for all candidates, so of one texel */
    TURNS
};

_Static_assert((TURNS + 3) * MOST_WORDS <= FM_TF_TEXTURES &&
                   4 * MOST_WORDS / MOST_ROWS + 2 <= FM_TF_PROGRAMS,
               "the kernel has room");

static fm_texture *textures_of(fm_tf_kernel *kernel, int which)
{
    return &kernel->textures[(size_t)which * MOST_WORDS];
}

static int words_of(const fm_tf_power *power)
{
    return FM_DIVIDE_UP(power->limbs, 4);
}

/* The last pass also thins the limbs, and with four words has no room for that and a third row. */
static int passes_in_a_step(const fm_tf_power *power)
{
    return FM_DIVIDE_UP(power->limbs + (words_of(power) == MOST_WORDS), MOST_ROWS);
}

static const char *lack(const fm_caps *caps, int variant)
{
    (void)variant;
    if (!caps->half_textures)
        return "half-float textures";
    if (caps->draw_buffers < MOST_WORDS || caps->texture_units < 3 * MOST_WORDS)
        return "4 targets and 12 textures";
    return caps->mantissa_bits < 17 ? "17-bit floats" : NULL;
}

/* A program for each pass, and then the last again for a step that doubles. */
static fm_status begin(fm_tf_kernel *kernel)
{
    const fm_tf_power *power = &kernel->power;
    int last = passes_in_a_step(power) - 1;
    for (int i = 0; i <= last + 1; i++) {
        int first_row = FM_MIN(i, last) * MOST_ROWS;
        const fm_define defines[] = { { "WORDS", words_of(power) },
                                      { "FIRST_ROW", first_row },
                                      { "ROWS", FM_MIN(MOST_ROWS, power->limbs - first_row) },
                                      { "FACTOR", FM_MAX(0, i + 1 - last) },
                                      { 0 } };
        FM_TRY(fm_program_get(kernel->device, "tf/rows.glsl", defines, &kernel->programs[i]));
    }
    return FM_OK;
}

/* The staging holds each word's texels in turn, and `texel` is a candidate's first. The limbs in
 * one channel of all the words are adjacent, so they are cut off together. A fast GPU waits for
 * these two functions, so their inner loops take a whole texel, which compilers vectorise. */
static inline void deal(fm_u128 number, float unit, int words, float *texel, size_t count)
{
    int32_t limbs[4];
    limbs[W] = (int32_t)fm_u128_take(&number, LIMB_BITS * words);
    limbs[X] = (int32_t)fm_u128_take(&number, LIMB_BITS * words);
    limbs[Y] = (int32_t)fm_u128_take(&number, LIMB_BITS * words);
    limbs[Z] = (int32_t)fm_u128_take(&number, LIMB_BITS * words);
    for (int word = 0; word < words; word++)
        for (size_t i = 0; i < 4; i++)
            texel[4 * (size_t)word * count + i] =
                (float)(limbs[i] >> LIMB_BITS * word & (BASE - 1)) * unit;
}

/* False if a limb is not thin. */
static bool gather(fm_u128 *number, int words, const float *texel, size_t count)
{
    int32_t limbs[4] = { 0 }, faults[4] = { 0 };
    for (size_t word = (size_t)words; word-- > 0;) {
        for (size_t i = 0; i < 4; i++) {
            float limb = texel[4 * word * count + i] * BASE;
            int32_t is_thin = (limb >= 0) & (limb <= LARGEST_THIN);
            faults[i] |= !is_thin;
            limbs[i] = limbs[i] * BASE + (int32_t)(is_thin ? limb : 0);
        }
    }
    fm_u128_put(number, LIMB_BITS * words, limbs[Z]);
    fm_u128_put(number, LIMB_BITS * words, limbs[Y]);
    fm_u128_put(number, LIMB_BITS * words, limbs[X]);
    fm_u128_put(number, LIMB_BITS * words, limbs[W]);
    return !(faults[X] | faults[Y] | faults[Z] | faults[W]);
}

static fm_status upload(fm_tf_kernel *kernel, int which, fm_rect area)
{
    size_t floats = 4 * (size_t)area.width * (size_t)area.height;
    for (int word = 0; word < words_of(&kernel->power); word++) {
        fm_texture *texture = textures_of(kernel, which) + word;
        FM_TRY(fm_tf_make_room(kernel->device, texture, area, 4, FM_HALF));
        FM_TRY(fm_texture_write(kernel->device, texture, area,
                                kernel->staging + (size_t)word * floats, (size_t)area.width));
    }
    return FM_OK;
}

static fm_status load(fm_tf_kernel *kernel, fm_chunk *chunk)
{
    int words = words_of(&kernel->power);
    int side = fm_power_of_two_within((int)sqrt((double)chunk->count));
    int width = FM_MIN(FM_MAX(FM_TF_GROUP, 2 * side), fm_tf_widest_row(kernel->device));
    kernel->area = (fm_rect){ 0, 0, width, fm_tf_pad(chunk, width) };
    FM_TRY(fm_tf_make_staging(kernel, 4 * (size_t)words * chunk->count));

    deal(kernel->power.start, 1.0F / BASE, words, kernel->staging, 1);
    FM_TRY(upload(kernel, START, (fm_rect){ 0, 0, 1, 1 }));
    for (size_t i = 0; i < chunk->count; i++) {
        /* This multiple of q is one short of a multiple of BASE. */
        fm_u128 q = fm_tf_candidate_at(kernel, i);
        fm_u128 per_base = fm_u128_plus(fm_u128_times(q, fm_tf_inverse(q) % BASE), (fm_u128){ 1 });
        fm_u128_take(&per_base, LIMB_BITS);
        deal(per_base, 1, words, kernel->staging + 4 * i, chunk->count);
    }
    FM_TRY(upload(kernel, PER_BASE, kernel->area));
    for (int turn = 0; turn < 3; turn++)
        for (int word = 0; word < words; word++)
            FM_TRY(fm_tf_make_room(kernel->device, textures_of(kernel, TURNS + turn) + word,
                                   kernel->area, 4, FM_HALF));
    return FM_OK;
}

static void swap(fm_texture *one, fm_texture *other)
{
    for (int word = 0; word < MOST_WORDS; word++)
        fm_texture_swap(&one[word], &other[word]);
}

static fm_status draw(fm_tf_kernel *kernel)
{
    const fm_tf_power *power = &kernel->power;
    int words = words_of(power), passes = passes_in_a_step(power);
    fm_texture *x = textures_of(kernel, TURNS), *sums = x + MOST_WORDS, *next = sums + MOST_WORDS;
    for (int step = 0; step < power->steps; step++) {
        int doubles = (int)(power->doublings << step >> 31);
        for (int i = 0; i < passes; i++) {
            fm_pass pass = { .program = kernel->programs[i + 1 < passes ? i : i + doubles],
                             .inputs = { { "x", step ? x : textures_of(kernel, START) },
                                         { "sums", sums },
                                         { "per_base", textures_of(kernel, PER_BASE) } },
                             .targets = next,
                             .target_count = words,
                             .area = kernel->area,
                             .checked = fm_counts_fragments(&kernel->device->caps),
                             .cost = words * (4 * FM_FETCH_COST + 64) };
            FM_TRY(fm_pass_run(kernel->device, &pass));
            swap(next, i + 1 < passes ? sums : x);
        }
    }
    kernel->fragments = kernel->passes = power->steps * passes;
    return FM_OK;
}

static fm_status collect(fm_tf_kernel *kernel)
{
    size_t count = kernel->chunk->count;
    int words = words_of(&kernel->power);
    for (int word = 0; word < words; word++)
        FM_TRY(fm_texture_read(kernel->device, textures_of(kernel, TURNS) + word, kernel->area,
                               kernel->staging + (size_t)word * 4 * count,
                               (size_t)kernel->area.width));
    for (size_t i = 0; i < count; i++) {
        fm_u128 x = { 0 };
        if (!gather(&x, words, kernel->staging + 4 * i, count) ||
            !fm_tf_summarise(kernel, i, x, 4 * BASE))
            return fm_tf_distrust(kernel);
    }
    return FM_OK;
}

const fm_tf_method fm_tf_by_rows = { lack,           begin,
                                     load,           draw,
                                     collect,        .rows_each = 1,
                                     .per_texel = 1, .bytes_each = 4 * MOST_WORDS * 9 };
