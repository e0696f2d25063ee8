/* Montgomery's method a word at a time. With R = BASE^limbs, a step turns x into x^2 / R or twice
 * that, as in power.glsl. For each word of x, it adds that word times x to the sums, then the
 * multiple of q that clears their lowest word, and drops that word.
 *
 * Bounds. Thin limbs make the multiple at most L / (BASE - 1) < 1.25 times R. There are limbs
 * enough for 32 q <= R, so if x <= 4 q, a step gives at most 2 (16 q^2 / R + 1.25 q) < 4 q. The
 * sums stay below 1.25 (x + q) < R. No limb is negative, so none above those that are drawn can
 * hold anything.
 */
#include "jobs/tf/columns.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROWS = 32,
    WIDEST = 2048
};

/* Each is always drawn to the same height, so the rows above stay zero. */
enum {
    Q,
    INVERSE, /* -1 / q, for one word */
    X,
    DOUBLED,
    GROWN,   /* the sums with a word times x */
    DROPPED, /* with the multiple of q too, from the cleared word's top limb on */
    THIN_WORD,
    FAT_WORD
};

fm_status fm_tf_columns_begin(fm_tf_columns *columns, fm_device *device, fm_storage storage,
                              int most_terms, fm_tf_power *power)
{
    int words = FM_DIVIDE_UP(power->limbs, most_terms);
    *columns = (fm_tf_columns){ device, storage, FM_DIVIDE_UP(power->limbs, words) };
    power->limbs = words * columns->terms;
    fm_define defines[] = { { "TERMS", columns->terms },
                            { "BASE", 1 << power->limb_bits },
                            { "BYTES", storage == FM_BYTE },
                            { 0 } };
    FM_TRY(fm_program_get(device, "tf/columns.glsl", defines, &columns->multiply));
    defines[0].value = 0;
    return fm_program_get(device, "tf/columns.glsl", defines, &columns->thin);
}

void fm_tf_columns_end(fm_tf_columns *columns)
{
    for (int i = 0; i < FM_TF_COLUMN_TEXTURES && columns->device; i++)
        fm_texture_free(columns->device, &columns->textures[i]);
}

/* One pass: limb i of `target` is limb i + `skipped` of factor x sums + word x b. */
typedef struct sum {
    int target, limbs;
    const fm_texture *sums, *a, *b;
    int first_of_word, skipped;
    bool doubles;
} sum;

static fm_status draw(fm_tf_columns *c, const fm_tf_power *power, sum s)
{
    const fm_texture *zero = &c->device->zero;
    bool has_cleared_limb = s.sums == &c->textures[DROPPED];
    fm_pass pass = {
        .program = s.a ? c->multiply : c->thin,
        .inputs = { { "sums", s.sums ? s.sums : zero },
                    { "a", s.a ? s.a : zero },
                    { "b", s.b ? s.b : zero } },
        .uniforms = { { "sums_texel", { 1 / (float)c->textures->width, 1.0F / ROWS } },
                      { "up", { 0, 1.0F / ROWS } },
                      { "sums_start", { 0, (float)(s.skipped + has_cleared_limb) / ROWS } },
                      { "a_start", { 0, ((float)s.first_of_word + 1.5F) / ROWS } },
                      { "b_start", { 0, (float)s.skipped / ROWS } },
                      { "factor", { s.doubles ? 2 : 1 } },
                      { "round_up",
                        { has_cleared_limb ? (float)((1 << power->limb_bits) - 1) : 0 } } },
        .targets = &c->textures[s.target],
        .target_count = 1,
        .area = { 0, 1, c->width, s.limbs },
        .checked = fm_counts_fragments(&c->device->caps),
        .cost = FM_FETCH_COST * (s.a ? 2 * c->terms + 4 : 3),
    };
    c->passes++;
    c->fragments += s.limbs;
    return fm_pass_run(c->device, &pass);
}

static fm_status square(fm_tf_columns *c, const fm_tf_power *power, bool doubles)
{
    const fm_texture *t = c->textures;
    int limbs = power->limbs, word = c->terms;
    for (int first = 0; first < limbs; first += word) {
        const sum passes[] = {
            { GROWN, limbs + word, first ? &t[DROPPED] : NULL, &t[X], &t[X], first },
            { THIN_WORD, word, &t[GROWN] },
            { FAT_WORD, word, NULL, &t[THIN_WORD], &t[INVERSE] },
            { THIN_WORD, word, &t[FAT_WORD] },
            { DROPPED, limbs + 1, &t[GROWN], &t[THIN_WORD], &t[Q], .skipped = word - 1 },
        };
        for (size_t i = 0; i < FM_COUNT(passes); i++)
            FM_TRY(draw(c, power, passes[i]));
    }
    if (doubles)
        FM_TRY(draw(c, power, (sum){ DOUBLED, limbs, &t[DROPPED], .doubles = true }));
    return draw(c, power, (sum){ X, limbs, &t[doubles ? DOUBLED : DROPPED] });
}

/* As many candidates as fill a row of texels. Limb i of candidate j is at [i * count + j]. */
typedef struct strip {
    size_t first, count;
    float *q, *other;
    float unit; /* what stands for 1 in a texel */
} strip;

static void set_candidate(const strip *s, const fm_tf_power *power, int terms, size_t j,
                          float offset)
{
    uint64_t carry = 0, lowest = 0, mask = (1U << power->limb_bits) - 1;
    for (int i = 0; i < power->limbs; i++, carry >>= power->limb_bits) {
        carry += power->first[i] + (uint64_t)offset * power->stride[i];
        s->q[(size_t)i * s->count + j] = (float)(carry & mask) * s->unit;
        if (i < terms)
            lowest |= (carry & mask) << i * power->limb_bits;
    }
    /* Any odd number is its own inverse mod 8, and each of Newton's steps doubles the good bits. */
    uint64_t inverse = -lowest;
    for (int bits = 3; bits < 64; bits *= 2)
        inverse *= inverse * lowest + 2;
    for (int i = 0; i < terms; i++, inverse >>= power->limb_bits)
        s->other[(size_t)i * s->count + j] = (float)(inverse & mask) * s->unit;
}

static fm_status upload(fm_tf_columns *c, int texture, const float *limbs, int count)
{
    return fm_texture_write(c->device, &c->textures[texture], (fm_rect){ 0, 1, c->width, count },
                            limbs, (size_t)c->width);
}

static fm_status run_strip(fm_tf_columns *c, const fm_tf_power *power, const strip *s,
                           const float *offsets)
{
    c->width = (int)(s->count / 4);
    c->passes = c->fragments = 0;
    for (size_t j = 0; j < s->count; j++)
        set_candidate(s, power, c->terms, j, offsets[s->first + j]);
    FM_TRY(upload(c, Q, s->q, power->limbs));
    FM_TRY(upload(c, INVERSE, s->other, c->terms));
    for (size_t i = 0; i < (size_t)power->limbs; i++)
        for (size_t j = 0; j < s->count; j++)
            s->other[i * s->count + j] = (float)power->start[i] * s->unit;
    FM_TRY(upload(c, X, s->other, power->limbs));
    for (int step = 0; step < power->steps; step++)
        FM_TRY(square(c, power, power->doublings << step >> 31));
    return fm_texture_read(c->device, &c->textures[X], (fm_rect){ 0, 1, c->width, power->limbs },
                           s->other, (size_t)c->width);
}

/* False if a limb is not thin. */
static bool gather(mpz_t number, const strip *s, const fm_tf_power *power, const float *limbs)
{
    mpz_set_ui(number, 0);
    for (int i = power->limbs - 1; i >= 0; i--) {
        float limb = limbs[(size_t)i * s->count] / s->unit;
        if (!(limb >= 0 && limb < ldexpf(1.25F, power->limb_bits)))
            return false;
        mpz_mul_2exp(number, number, (mp_bitcnt_t)power->limb_bits);
        mpz_add_ui(number, number, (unsigned long)lroundf(limb));
    }
    return true;
}

/* Takes q off up to three times. A number that needs more, or that q divides, is no power of 2. */
static bool finish(const strip *s, const fm_tf_power *power, fm_tf_visitor visit, void *user)
{
    mpz_t q, x;
    mpz_inits(q, x, NULL);
    bool sound = true;
    for (size_t j = 0; j < s->count && sound; j++) {
        sound = gather(q, s, power, s->q + j) && gather(x, s, power, s->other + j);
        for (int times = 0; times < 3 && mpz_cmp(x, q) >= 0; times++)
            mpz_sub(x, x, q);
        sound &= mpz_sgn(x) > 0 && mpz_cmp(x, q) < 0;
        visit(user, s->first + j, x);
    }
    mpz_clears(q, x, NULL);
    return sound;
}

fm_status fm_tf_columns_run(fm_tf_columns *columns, const fm_tf_power *power, const float *offsets,
                            size_t count, fm_tf_visitor visit, void *user)
{
    fm_device *device = columns->device;
    int width = fm_power_of_two_within(FM_MIN(WIDEST, device->caps.max_texture));
    for (fm_texture *t = columns->textures; t < columns->textures + FM_TF_COLUMN_TEXTURES && !t->id;
         t++) {
        FM_TRY(fm_texture_new_as(device, t, width, ROWS, 4, columns->storage));
        FM_TRY(fm_texture_clear(device, t));
    }
    size_t most = FM_MIN(count, 4 * (size_t)width), floats = most * (size_t)power->limbs;
    strip s = { .q = malloc(2 * floats * sizeof(float)),
                .unit = columns->storage == FM_BYTE ? 1.0F / 255 : 1 };
    if (!s.q)
        return FM_OUT_OF_MEMORY();
    s.other = s.q + floats;
    fm_status status = FM_OK;
    for (; s.first < count && status == FM_OK; s.first += s.count) {
        s.count = FM_MIN(most, count - s.first);
        status = run_strip(columns, power, &s, offsets);
        if (status == FM_E_INDEX || (status == FM_OK && !finish(&s, power, visit, user)))
            status =
                FM_FAIL(FM_E_WRONG_ANSWER,
                        "%s miscomputed a residue, or left it undrawn, so its search cannot be "
                        "trusted. It may be overheating or overclocked",
                        device->name);
    }
    free(s.q);
    return status;
}
