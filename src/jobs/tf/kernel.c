#include "jobs/tf/kernel.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int limb_bits, spare_bits; /* the limbs must hold 8 q, or 32 q */
    int most_terms;
    fm_storage storage;
} variants[FM_TF_VARIANT_COUNT] = {
    [FM_TF_WIDE] = { "wide", 30, 3 },
    [FM_TF_FLOAT] = { "float", 9, 3 },
    [FM_TF_HALVES] = { "halves", 7, 5, 7, FM_HALF },
    [FM_TF_BYTES] = { "bytes", 5, 5, 4, FM_BYTE },
    [FM_TF_PAIRS] = { "pairs", 6, 5, 2, FM_BYTE },
};

enum {
    PIECES = 6,
    TEXELS_PER_GROUP = FM_TF_GROUP / 4
};

const char *fm_tf_variant_name(int variant)
{
    return variants[variant].name;
}

/* Write 2^e as its exponent less R's, f = e - bits. A step then takes f to 2f plus a bit, so the
 * binary digits of the last f spell the steps, and its leading ones give the start. */
static void plan_steps(fm_tf_kernel *kernel)
{
    fm_tf_power *power = &kernel->power;
    int64_t bits = (int64_t)power->limbs * power->limb_bits, f = -(int64_t)kernel->p - bits;
    for (; f < -bits; power->steps++) {
        int64_t bit = -f % 2;
        power->doublings = power->doublings >> 1 | (uint32_t)bit << 31;
        f = (f - bit) / 2;
    }
    kernel->start_bit = (int)(f + bits);
    kernel->bits = (int)bits - variants[kernel->variant].spare_bits;
}

static fm_status get_program(const fm_tf_kernel *kernel, bool show_residues, fm_program **program)
{
    const fm_define defines[] = { { "FM_INT64", kernel->variant == FM_TF_WIDE },
                                  { "LIMBS", kernel->power.limbs },
                                  { "SHOW_RESIDUES", show_residues },
                                  { 0 } };
    return fm_program_get(kernel->device, "tf/power.glsl", defines, program);
}

static const char *what_is_lacking(const fm_caps *caps, int variant)
{
    enum {
        LONGEST_LOOPS = TEXELS_PER_GROUP * 34
    };
    if (variants[variant].storage != FM_BYTE && !caps->float_textures)
        return "float textures";
    if (variant == FM_TF_HALVES && !caps->half_textures)
        return "half-float textures";
    if (variant == FM_TF_HALVES && caps->mantissa_bits < 17)
        return "17-bit floats";
    if (variant == FM_TF_WIDE && !caps->int64)
        return "64-bit integers";
    bool has_gl2 =
        caps->loop_limit >= LONGEST_LOOPS && caps->mantissa_bits >= 24 && caps->glsl >= 120;
    return has_gl2 || fm_tf_works_in_columns(variant) ? NULL
                                                      : "profile gl2: loops and 24-bit floats";
}

fm_status fm_tf_kernel_begin(fm_tf_kernel *kernel, fm_device *device, int variant, uint32_t p,
                             int bits)
{
    int limb_bits = variants[variant].limb_bits;
    *kernel =
        (fm_tf_kernel){ device, p, variant,
                        .power = { FM_DIVIDE_UP(bits + variants[variant].spare_bits, limb_bits),
                                   limb_bits } };
    const char *lack = what_is_lacking(&device->caps, variant);
    if (lack)
        return FM_FAIL(FM_E_UNSUPPORTED, "tf variant '%s' needs %s", variants[variant].name, lack);
    FM_TRY(fm_tf_works_in_columns(variant)
               ? fm_tf_columns_begin(&kernel->columns, device, variants[variant].storage,
                                     variants[variant].most_terms, &kernel->power)
               : get_program(kernel, false, &kernel->program));
    plan_steps(kernel);
    return FM_OK;
}

void fm_tf_kernel_end(fm_tf_kernel *kernel)
{
    fm_tf_columns_end(&kernel->columns);
    fm_texture_free(kernel->device, &kernel->numbers);
    fm_texture_free(kernel->device, &kernel->offsets);
    fm_texture_free(kernel->device, &kernel->summaries);
    free(kernel->results);
}

static int widest_row(const fm_device *device)
{
    return fm_power_of_two_within(FM_MIN(device->caps.max_texture, FM_TF_PADDING / 4));
}

uint32_t fm_tf_capacity(const fm_device *device)
{
    /* Offsets may take an eighth of the memory, and must be exact in a float. */
    double texels = (double)widest_row(device) * device->caps.max_texture;
    return (uint32_t)fmin(fmin(4 * texels, 1 << 24), ldexp(device->caps.memory_mb, 20 - 3 - 2));
}

static void cut_into_limbs(const fm_tf_power *power, const mpz_t number, uint32_t *limbs)
{
    for (int bit = power->limbs * power->limb_bits - 1; bit >= 0; bit--) {
        uint32_t *limb = &limbs[bit / power->limb_bits];
        *limb = (*limb << 1 | (uint32_t)mpz_tstbit(number, (mp_bitcnt_t)bit)) &
                ((1U << power->limb_bits) - 1);
    }
}

void fm_tf_set_numbers(fm_tf_kernel *kernel, const mpz_t first, const mpz_t stride,
                       const mpz_t start)
{
    cut_into_limbs(&kernel->power, first, kernel->power.first);
    cut_into_limbs(&kernel->power, stride, kernel->power.stride);
    cut_into_limbs(&kernel->power, start, kernel->power.start);
}

static void set_class(fm_tf_kernel *kernel, uint64_t first_k)
{
    mpz_t first, stride, start;
    mpz_inits(first, stride, start, NULL);
    fm_tf_candidate(first, kernel->p, first_k);
    fm_mpz_set_u64(stride, (uint64_t)kernel->p * 2 * FM_CLASSES);
    mpz_setbit(start, (mp_bitcnt_t)kernel->start_bit);
    fm_tf_set_numbers(kernel, first, stride, start);
    mpz_clears(first, stride, start, NULL);
}

/* A limb may have 30 bits, so it travels as two floats of 15. */
static fm_status upload_numbers(fm_tf_kernel *kernel)
{
    const fm_tf_power *power = &kernel->power;
    const uint32_t *numbers[] = { power->first, power->stride, power->start };
    float texels[2][FM_TF_MOST_LIMBS][4] = { { { 0 } } };
    for (int i = 0; i < power->limbs; i++)
        for (int half = 0; half < 6; half++)
            texels[half / 4][i][half % 4] = (float)(numbers[half / 2][i] >> half % 2 * 15 & 0x7FFF);
    if (!kernel->numbers.id)
        FM_TRY(fm_texture_new(kernel->device, &kernel->numbers, FM_TF_MOST_LIMBS, 2, 4));
    return fm_texture_write(kernel->device, &kernel->numbers, fm_whole(&kernel->numbers),
                            texels[0][0], FM_TF_MOST_LIMBS);
}

/* Chunks differ a little in size, so a texture is kept while it is large enough. */
static fm_status make_room(fm_device *device, fm_texture *texture, fm_rect area, int channels)
{
    if (texture->id && texture->channels == channels && texture->width == area.width &&
        texture->height >= area.height)
        return FM_OK;
    fm_texture_free(device, texture);
    int height = FM_MIN(area.height + area.height / 16, device->caps.max_texture);
    return fm_texture_new(device, texture, area.width, height, channels);
}

fm_status fm_tf_load(fm_tf_kernel *kernel, fm_chunk *chunk, uint32_t planted)
{
    bool in_columns = fm_tf_works_in_columns(kernel->variant);
    /* About square in groups, so that even a small chunk fills quads and reaches every thread. */
    int width =
        TEXELS_PER_GROUP * fm_power_of_two_within((int)sqrt((double)chunk->count / FM_TF_GROUP));
    fm_rect area = { .width = in_columns ? TEXELS_PER_GROUP
                                         : FM_MIN(2 * width, widest_row(kernel->device)) };
    for (; chunk->count % (4 * (size_t)area.width); chunk->count++)
        chunk->offsets[chunk->count] = chunk->offsets[chunk->count - 1];
    area.height = (int)(chunk->count / 4 / (size_t)area.width);
    kernel->chunk = chunk;
    kernel->planted = planted;
    kernel->area = area;
    set_class(kernel, chunk->first_k);
    if (in_columns)
        return FM_OK;
    FM_TRY(upload_numbers(kernel));
    FM_TRY(make_room(kernel->device, &kernel->offsets, area, 4));
    return fm_texture_write(kernel->device, &kernel->offsets, area, chunk->offsets,
                            (size_t)area.width);
}

/* The summaries have a texel for each group; a piece of the residues has one for each four. */
static fm_rect drawn_area(const fm_tf_kernel *kernel, int channels)
{
    return (fm_rect){ 0, 0, kernel->area.width / (channels == 1 ? TEXELS_PER_GROUP : 1),
                      kernel->area.height };
}

static fm_status draw(fm_tf_kernel *kernel, fm_program *program, int channels, int piece)
{
    const fm_tf_power *power = &kernel->power;
    fm_pass pass = { .program = program,
                     .inputs = { { "offsets", &kernel->offsets }, { "numbers", &kernel->numbers } },
                     .uniforms = { { "steps", { (float)power->steps } },
                                   { "doublings",
                                     { (float)(power->doublings >> 16) / 65536,
                                       (float)(power->doublings & 0xFFFF) / 65536 } },
                                   { "planted_ending", { (float)kernel->planted } },
                                   { "piece", { (float)piece } },
                                   { "texels_per_group", { TEXELS_PER_GROUP } } },
                     .targets = &kernel->summaries,
                     .target_count = 1,
                     .area = drawn_area(kernel, channels),
                     .cost = FM_TF_GROUP * (power->steps + 2.0) * power->limbs *
                             (2 * power->limbs + 12),
                     .loop_turns = TEXELS_PER_GROUP * (power->steps + 2) };
    FM_TRY(make_room(kernel->device, &kernel->summaries, pass.area, channels));
    /* No summary is 0, so one that is left undrawn shows. */
    FM_TRY(fm_texture_clear(kernel->device, &kernel->summaries));
    FM_TRY(fm_pass_run(kernel->device, &pass));
    fm_gl_submit();
    return FM_OK;
}

static fm_status make_results(fm_tf_kernel *kernel, size_t count)
{
    free(kernel->results);
    kernel->results = malloc(count * sizeof(float));
    return kernel->results ? FM_OK : FM_OUT_OF_MEMORY();
}

/* The summary that power.glsl would write. */
static void summarise(void *user, size_t index, const mpz_t residue)
{
    fm_tf_kernel *kernel = user;
    float *summary = &kernel->results[index / FM_TF_GROUP],
          so_far = index % FM_TF_GROUP ? *summary : 1;
    uint32_t ending = (uint32_t)mpz_get_ui(residue) % (1U << FM_TF_PIECE_BITS);
    bool marked = so_far < 0 || ending == 1 || ending == kernel->planted;
    *summary = (fabsf(so_far) + (float)ending) * (marked ? -1.0F : 1.0F);
}

fm_status fm_tf_draw(fm_tf_kernel *kernel)
{
    const fm_chunk *chunk = kernel->chunk;
    if (!fm_tf_works_in_columns(kernel->variant))
        return draw(kernel, kernel->program, 1, 0);
    FM_TRY(make_results(kernel, chunk->count / FM_TF_GROUP));
    return fm_tf_columns_run(&kernel->columns, &kernel->power, chunk->offsets, chunk->count,
                             summarise, kernel);
}

fm_status fm_tf_collect(fm_tf_kernel *kernel)
{
    if (fm_tf_works_in_columns(kernel->variant))
        return FM_OK;
    int channels = kernel->summaries.channels;
    fm_rect area = drawn_area(kernel, channels);
    FM_TRY(make_results(kernel, (size_t)area.width * (size_t)area.height * (size_t)channels));
    return fm_texture_read(kernel->device, &kernel->summaries, area, kernel->results,
                           (size_t)area.width);
}

static void keep(void *residues, size_t index, const mpz_t residue)
{
    mpz_set(((mpz_t *)residues)[index], residue);
}

fm_status fm_tf_find_residues(fm_tf_kernel *kernel, mpz_t *residues, size_t count)
{
    if (fm_tf_works_in_columns(kernel->variant))
        return fm_tf_columns_run(&kernel->columns, &kernel->power, kernel->chunk->offsets, count,
                                 keep, residues);
    fm_program *program;
    FM_TRY(get_program(kernel, true, &program));
    FM_TRY(upload_numbers(kernel));
    for (int piece = PIECES - 1; piece >= 0; piece--) {
        FM_TRY(draw(kernel, program, 4, piece));
        FM_TRY(fm_tf_collect(kernel));
        for (size_t i = 0; i < count; i++) {
            mpz_mul_2exp(residues[i], residues[i], FM_TF_PIECE_BITS);
            mpz_add_ui(residues[i], residues[i], (unsigned long)kernel->results[i]);
        }
    }
    return FM_OK;
}
