#include "mersenne/tf_kernel.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int limb_bits;
} variants[FM_TF_VARIANT_COUNT] = { [FM_TF_WIDE] = { "wide", 30 }, [FM_TF_FLOAT] = { "float", 9 } };

enum {
    MOST_LIMBS = 11,
    WANTED_UNIFORM = 2,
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
    int64_t bits = (int64_t)kernel->limbs * kernel->limb_bits, f = -(int64_t)kernel->p - bits;
    double doublings = 0;
    for (; f < -bits; kernel->steps++) {
        int64_t bit = -f % 2;
        doublings = (doublings + (double)bit) / 2;
        f = (f - bit) / 2;
    }
    kernel->start_bit = (int)(f + bits);
    kernel->doublings[0] = (float)(floor(doublings * 65536) / 65536);
    kernel->doublings[1] = (float)fmod(doublings * 65536, 1);
}

static fm_status get_program(const fm_tf_kernel *kernel, bool show_residues, fm_program **program)
{
    const fm_define defines[] = { { "FM_INT64", kernel->variant == FM_TF_WIDE },
                                  { "LIMBS", kernel->limbs },
                                  { "SHOW_RESIDUES", show_residues },
                                  { 0 } };
    return fm_program_get(kernel->device, "tf/power.glsl", defines, program);
}

fm_status fm_tf_kernel_begin(fm_tf_kernel *kernel, fm_device *device, int variant, uint32_t p,
                             int bits)
{
    enum {
        LONGEST_LOOPS = TEXELS_PER_GROUP * 34
    };
    const fm_caps *caps = &device->caps;
    int limb_bits = variants[variant].limb_bits;
    *kernel = (fm_tf_kernel){ .device = device,
                              .p = p,
                              .variant = variant,
                              .limb_bits = limb_bits,
                              .limbs = FM_DIVIDE_UP(bits + FM_TF_SPARE_BITS, limb_bits) };
    if (caps->loop_limit < LONGEST_LOOPS || caps->mantissa_bits < 24 || caps->glsl < 120 ||
        (variant == FM_TF_WIDE && !caps->int64))
        return FM_FAIL(
            &device->error, FM_E_UNSUPPORTED, "tf variant '%s' needs %s", variants[variant].name,
            variant == FM_TF_WIDE ? "64-bit integers" : "profile gl2: loops and 24-bit floats");
    plan_steps(kernel);
    return get_program(kernel, false, &kernel->program);
}

void fm_tf_kernel_end(fm_tf_kernel *kernel)
{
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

/* A limb may have 30 bits, so it travels as two floats of 15. */
static void put_limbs(const fm_tf_kernel *kernel, const mpz_t number, float texels[][4],
                      int channel)
{
    for (int bit = 0; bit < kernel->limbs * kernel->limb_bits; bit++) {
        int place = bit % kernel->limb_bits;
        if (mpz_tstbit(number, (mp_bitcnt_t)bit))
            texels[bit / kernel->limb_bits][channel + place / 15] += (float)(1 << place % 15);
    }
}

fm_status fm_tf_set_numbers(fm_tf_kernel *kernel, const mpz_t first, const mpz_t stride,
                            const mpz_t start)
{
    float texels[2][MOST_LIMBS][4] = { { { 0 } } };
    put_limbs(kernel, first, texels[0], 0);
    put_limbs(kernel, stride, texels[0], 2);
    put_limbs(kernel, start, texels[1], 0);
    if (!kernel->numbers.id)
        FM_TRY(fm_texture_new(kernel->device, &kernel->numbers, MOST_LIMBS, 2, 4));
    return fm_texture_write(kernel->device, &kernel->numbers, fm_whole(&kernel->numbers),
                            texels[0][0], MOST_LIMBS);
}

static fm_status upload_numbers(fm_tf_kernel *kernel, uint64_t first_k)
{
    mpz_t first, stride, start;
    mpz_inits(first, stride, start, NULL);
    fm_tf_candidate(first, kernel->p, first_k);
    fm_mpz_set_u64(stride, (uint64_t)kernel->p * 2 * FM_CLASSES);
    mpz_setbit(start, (mp_bitcnt_t)kernel->start_bit);
    fm_status status = fm_tf_set_numbers(kernel, first, stride, start);
    mpz_clears(first, stride, start, NULL);
    return status;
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
    /* About square in groups, so that even a small chunk fills quads and reaches every thread. */
    int width =
        TEXELS_PER_GROUP * fm_power_of_two_within((int)sqrt((double)chunk->count / FM_TF_GROUP));
    fm_rect area = { .width = FM_MIN(2 * width, widest_row(kernel->device)) };
    for (; chunk->count % (4 * (size_t)area.width); chunk->count++)
        chunk->offsets[chunk->count] = chunk->offsets[chunk->count - 1];
    area.height = (int)(chunk->count / 4 / (size_t)area.width);

    FM_TRY(upload_numbers(kernel, chunk->first_k));
    FM_TRY(make_room(kernel->device, &kernel->offsets, area, 4));
    kernel->pass =
        (fm_pass){ .program = kernel->program,
                   .inputs = { { "offsets", &kernel->offsets }, { "numbers", &kernel->numbers } },
                   .uniforms = { { "steps", { (float)kernel->steps } },
                                 { "doublings", { kernel->doublings[0], kernel->doublings[1] } },
                                 [WANTED_UNIFORM] = { "wanted", { 1, (float)planted } },
                                 { "texels_per_group", { TEXELS_PER_GROUP } } },
                   .target_count = 1,
                   .area = area,
                   .cost = FM_TF_GROUP * (kernel->steps + 2.0) * kernel->limbs *
                           (2 * kernel->limbs + 12),
                   .loop_turns = TEXELS_PER_GROUP * (kernel->steps + 2) };
    return fm_texture_write(kernel->device, &kernel->offsets, area, chunk->offsets,
                            (size_t)area.width);
}

static fm_status draw(fm_tf_kernel *kernel, int channels)
{
    FM_TRY(make_room(kernel->device, &kernel->summaries, kernel->pass.area, channels));
    /* No summary is 0, so one that is left undrawn shows. */
    FM_TRY(fm_texture_clear(kernel->device, &kernel->summaries));
    kernel->pass.targets = &kernel->summaries;
    FM_TRY(fm_pass_run(kernel->device, &kernel->pass));
    fm_batch_submit();
    return FM_OK;
}

fm_status fm_tf_draw(fm_tf_kernel *kernel)
{
    kernel->pass.area.width /= TEXELS_PER_GROUP;
    return draw(kernel, 1);
}

fm_status fm_tf_collect(fm_tf_kernel *kernel)
{
    fm_rect area = kernel->pass.area;
    free(kernel->results);
    kernel->results = malloc((size_t)area.width * (size_t)area.height *
                             (size_t)kernel->summaries.channels * sizeof(float));
    if (!kernel->results)
        return FM_FAIL(&kernel->device->error, FM_E_HOST_MEMORY, "out of memory");
    return fm_texture_read(kernel->device, &kernel->summaries, area, kernel->results,
                           (size_t)area.width);
}

fm_status fm_tf_show_piece(fm_tf_kernel *kernel, int piece)
{
    kernel->pass.uniforms[WANTED_UNIFORM] = (fm_uniform){ "piece", { (float)piece } };
    FM_TRY(get_program(kernel, true, &kernel->pass.program));
    FM_TRY(draw(kernel, 4));
    return fm_tf_collect(kernel);
}
