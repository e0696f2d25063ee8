#include "jobs/tf/kernel.h"

#include <math.h>
#include <stdlib.h>

#include "jobs/tf/method.h"

static const struct {
    const char *name;
    const fm_tf_method *method;
    int limb_bits;
    int spare_bits; /* that the method's bounds need, between q and R */
    int most_terms; /* for columns */
} variants[FM_TF_VARIANT_COUNT] = {
    [FM_TF_WIDE] = { "wide", &fm_tf_in_one_pass, 25, 3 },
    [FM_TF_FLOAT] = { "float", &fm_tf_in_one_pass, 10, 3 },
    [FM_TF_SCALAR] = { "scalar", &fm_tf_in_one_pass, 10, 3 },
    [FM_TF_HALVES] = { "halves", &fm_tf_by_rows, 7, 11 },
    [FM_TF_BYTES] = { "bytes", &fm_tf_by_columns, 5, 5, 4 },
    [FM_TF_PAIRS] = { "pairs", &fm_tf_by_columns, 6, 5, 2 },
};

const char *fm_tf_variant_name(int variant)
{
    return variants[variant].name;
}

static const fm_tf_method *method_of(const fm_tf_kernel *kernel)
{
    return variants[kernel->variant].method;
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
    power->start.low = (uint64_t)1 << (f + bits); /* which is below the square root of R */
    kernel->bits = (int)bits - variants[kernel->variant].spare_bits;
}

fm_status fm_tf_kernel_begin(fm_tf_kernel *kernel, fm_device *device, int variant, uint32_t p,
                             int bits)
{
    int limb_bits = variants[variant].limb_bits;
    int limbs = FM_DIVIDE_UP(bits + variants[variant].spare_bits, limb_bits);
    *kernel = (fm_tf_kernel){ device, p, variant, .power = { limbs, limb_bits },
                              .terms = variants[variant].most_terms };
    const char *lack = method_of(kernel)->lack(&device->caps, variant);
    if (lack)
        return FM_FAIL(FM_E_UNSUPPORTED, "tf variant '%s' needs %s", variants[variant].name, lack);
    FM_TRY(method_of(kernel)->begin(kernel));
    plan_steps(kernel);
    return FM_OK;
}

void fm_tf_kernel_end(fm_tf_kernel *kernel)
{
    for (size_t i = 0; i < FM_COUNT(kernel->textures); i++)
        fm_texture_free(kernel->device, &kernel->textures[i]);
    free(kernel->staging);
    free(kernel->results);
}

uint32_t fm_tf_capacity(const fm_device *device, int variant)
{
    /* A chunk may take a quarter of the memory, and its offsets must be exact in a float. */
    const fm_tf_method *method = variants[variant].method;
    int rows =
        fm_power_of_two_within(FM_MIN(device->caps.max_texture, FM_TF_PADDING)) / method->rows_each;
    double places = (double)fm_tf_widest_row(device) * rows * method->per_texel;
    return (uint32_t)fmin(fmin(places, 1 << 24),
                          ldexp(device->caps.memory_mb, 20 - 2) / method->bytes_each);
}

fm_status fm_tf_load_as_set(fm_tf_kernel *kernel, fm_chunk *chunk)
{
    kernel->chunk = chunk;
    return method_of(kernel)->load(kernel, chunk);
}

fm_status fm_tf_load(fm_tf_kernel *kernel, fm_chunk *chunk, uint32_t planted)
{
    fm_u128 twice_k = fm_u128_times((fm_u128){ chunk->first_k }, 2);
    kernel->power.first = fm_u128_plus(fm_u128_times(twice_k, kernel->p), (fm_u128){ 1 });
    kernel->power.stride = (fm_u128){ (uint64_t)kernel->p * 2 * FM_CLASSES };
    kernel->planted = planted;
    return fm_tf_load_as_set(kernel, chunk);
}

fm_status fm_tf_draw(fm_tf_kernel *kernel)
{
    fm_status status = method_of(kernel)->draw(kernel);
    fm_gl_submit(&kernel->device->gl);
    return status == FM_E_INDEX ? fm_tf_distrust(kernel) : status;
}

fm_status fm_tf_collect(fm_tf_kernel *kernel)
{
    free(kernel->results);
    kernel->results = malloc(kernel->chunk->count / FM_TF_GROUP * sizeof *kernel->results);
    if (!kernel->results)
        return FM_OUT_OF_MEMORY();
    fm_status status = method_of(kernel)->collect(kernel);
    return status == FM_E_INDEX ? fm_tf_distrust(kernel) : status;
}
