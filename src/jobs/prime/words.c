/* Between integers on the host and weighted words on the device. */
#include <math.h>
#include <stdlib.h>

#include "jobs/prime/modulus.h"

typedef struct word {
    int64_t first_bit;
    int bits;
    double weight;
} word;

/* Word j would ideally start at bit p j / n. Its weight makes up for starting at a whole bit. */
static word word_at(const fm_modulus *m, int64_t index)
{
    int64_t first = FM_DIVIDE_UP(m->exponent * index, m->length);
    int64_t late = first * m->length - m->exponent * index;
    return (word){ first, (int)(m->exponent / m->length) + (late < m->exponent % m->length),
                   exp2((double)late / m->length) };
}

static void find_weights(void *user, int texel, double numbers[2])
{
    const fm_modulus *m = user;
    for (int i = 0; i < 2; i++) {
        word w = word_at(m, 2 * texel + i);
        numbers[i] = w.bits > m->exponent / m->length ? -w.weight : w.weight;
    }
}

/* These also undo the transforms' own factor. */
static void find_inverse_weights(void *user, int texel, double numbers[2])
{
    find_weights(user, texel, numbers);
    for (int i = 0; i < 2; i++)
        numbers[i] = 1 / (numbers[i] * ((const fm_modulus *)user)->fft.length);
}

fm_status fm_write_weights(fm_modulus *m)
{
    FM_TRY(fm_fill_with_pairs(m->device, &m->weights, m->fft.length, find_weights, m));
    return fm_fill_with_pairs(m->device, &m->inverse_weights, m->fft.length, find_inverse_weights,
                              m);
}

/* Room for a word to be read or written as two limbs, wherever it starts. */
static uint32_t *new_limbs(const fm_modulus *m, size_t *count)
{
    *count = (size_t)(m->exponent / 32) + 2;
    return calloc(*count, sizeof(uint32_t));
}

typedef struct cutter {
    const fm_modulus *m;
    const uint32_t *limbs;
} cutter;

static int bit_at(const cutter *c, int64_t bit)
{
    return (int)(c->limbs[bit / 32] >> bit % 32 & 1);
}

/* A word whose top bit is set becomes negative, and the next one makes up for it. */
static void cut_words(void *user, int texel, double numbers[2])
{
    const cutter *c = user;
    for (int i = 0; i < 2; i++) {
        word w = word_at(c->m, 2 * texel + i);
        const uint32_t *at = &c->limbs[w.first_bit / 32];
        int64_t value =
            (int64_t)(((uint64_t)at[1] << 32 | at[0]) >> w.first_bit % 32 & ((1U << w.bits) - 1));
        value += bit_at(c, (w.first_bit ? w.first_bit : c->m->exponent) - 1) -
                 (value >> (w.bits - 1) << w.bits);
        numbers[i] = (double)value * w.weight;
    }
}

fm_status fm_residue_write(fm_modulus *m, fm_texture *residue, const mpz_t number)
{
    size_t count;
    if (!residue->id)
        FM_TRY(fm_extended_fft_new_input(&m->fft, residue));
    uint32_t *limbs = new_limbs(m, &count);
    if (!limbs)
        return FM_OUT_OF_MEMORY();
    mpz_export(limbs, NULL, -1, sizeof *limbs, 0, 0, number);
    fm_status status =
        fm_fill_with_pairs(m->device, residue, m->fft.length, cut_words, &(cutter){ m, limbs });
    free(limbs);
    return status;
}

enum {
    STAGED_ROWS = 64
};

static fm_status join_words(fm_modulus *m, const fm_texture *residue, float (*texels)[4],
                            uint32_t *limbs, int64_t *carry)
{
    int width = residue->width;
    for (int row = 0; row < residue->height; row += STAGED_ROWS) {
        fm_rect area = { 0, row, width, FM_MIN(STAGED_ROWS, residue->height - row) };
        FM_TRY(fm_texture_read(m->device, residue, area, texels, (size_t)width));
        for (int i = 0; i < FM_MIN(2 * width * area.height, m->length - 2 * row * width); i++) {
            word w = word_at(m, 2 * row * width + i);
            double value =
                fm_pair_value((fm_pair){ texels[i / 2][i % 2], texels[i / 2][2 + i % 2] }) /
                w.weight;
            if (!(fabs(value) < 0x1p24 && fabs(value - rint(value)) < 1e-5))
                return FM_FAIL(FM_E_INDEX, "a word of the residue is no whole number");
            int64_t sum = *carry + (int64_t)rint(value), base = (int64_t)1 << w.bits;
            uint64_t bits = (uint64_t)sum & (uint64_t)(base - 1);
            *carry = (sum - (int64_t)bits) / base;
            bits <<= w.first_bit % 32;
            limbs[w.first_bit / 32] |= (uint32_t)bits;
            limbs[w.first_bit / 32 + 1] |= (uint32_t)(bits >> 32);
        }
    }
    return FM_OK;
}

fm_status fm_residue_read(fm_modulus *m, const fm_texture *residue, mpz_t number)
{
    size_t count;
    int64_t carry = 0;
    uint32_t *limbs = new_limbs(m, &count);
    float(*texels)[4] = calloc((size_t)residue->width * STAGED_ROWS, sizeof *texels);
    fm_status status =
        limbs && texels ? join_words(m, residue, texels, limbs, &carry) : FM_OUT_OF_MEMORY();
    if (status == FM_OK) {
        mpz_t other;
        mpz_init_set_si(other, (long)carry);
        mpz_import(number, count, -1, sizeof *limbs, 0, 0, limbs);
        mpz_add(number, number, other);
        fm_mersenne_number(other, m->p);
        mpz_mod(number, number, other);
        mpz_clear(other);
    }
    free(limbs);
    free(texels);
    return status;
}
