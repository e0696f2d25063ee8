#include "jobs/prime/modulus.h"

#include <math.h>
#include <stdlib.h>

#include "jobs/prime/lengths.h"

static fm_status compile_product(fm_device *device, int operands, fm_program **program)
{
    return fm_program_get(device, "prime/product.glsl",
                          (fm_define[]){ { "OPERANDS", operands }, { 0 } }, program);
}

static fm_status compile_round(fm_device *device, bool measures, fm_program **program)
{
    return fm_program_get(device, "prime/round.glsl",
                          (fm_define[]){ { "MEASURES", measures },
                                         { "COUNTED", fm_counts_fragments(&device->caps) },
                                         { 0 } },
                          program);
}

fm_status fm_modulus_compile(fm_device *device, int length)
{
    fm_program *program;
    FM_TRY(fm_extended_fft_compile(device, length / 2));
    if (!fm_counts_fragments(&device->caps) && !device->caps.infinities)
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "%s has no NaN and cannot count fragments, and watching round-off takes one",
                       device->name);
    for (int operands = 1; operands <= 3; operands++)
        FM_TRY(compile_product(device, operands, &program));
    FM_TRY(compile_round(device, false, &program));
    return fm_program_get(device, "prime/carry.glsl", NULL, &program);
}

static void find_mixing(void *user, int index, double numbers[2])
{
    double angle = -2 * M_PI * index / ((const fm_modulus *)user)->fft.length;
    numbers[0] = (1 + cos(angle)) / 4;
    numbers[1] = sin(angle) / 4;
}

fm_status fm_modulus_start(fm_modulus *m, fm_device *device, uint32_t p, int length)
{
    *m = (fm_modulus){ device, p, length, fm_working_exponent(p, length) };
    FM_TRY(fm_modulus_compile(device, length));
    FM_TRY(fm_extended_fft_start(&m->fft, device, length / 2));
    fm_texture *const plain[] = { &m->weights, &m->inverse_weights, &m->mixing, &m->scratch };
    for (size_t i = 0; i < FM_COUNT(plain); i++)
        FM_TRY(fm_extended_fft_new_input(&m->fft, plain[i]));
    FM_TRY(fm_extended_fft_new_output(&m->fft, &m->spectrum));
    FM_TRY(fm_fill_with_pairs(device, &m->mixing, m->fft.length, find_mixing, m));
    return fm_write_weights(m);
}

void fm_modulus_free(fm_modulus *m)
{
    fm_texture *const all[] = { &m->weights, &m->inverse_weights, &m->mixing, &m->scratch,
                                &m->spectrum };
    for (size_t i = 0; i < FM_COUNT(all); i++)
        fm_texture_free(m->device, all[i]);
    fm_extended_fft_free(&m->fft);
}

fm_status fm_spectrum_of(fm_modulus *m, const fm_texture *residue, fm_texture *spectrum)
{
    if (!spectrum->id)
        FM_TRY(fm_extended_fft_new_output(&m->fft, spectrum));
    return fm_extended_fft_run(&m->fft, residue, spectrum);
}

static fm_pass pass_into(const fm_modulus *m, const fm_texture *target)
{
    float base = ldexpf(1, (int)(m->exponent / m->length));
    fm_pass pass = { .uniforms = { [3] = { "count", { (float)m->fft.length } },
                                   { "narrow_base", { base } },
                                   { "per_narrow_base", { 1 / base } } },
                     .targets = target,
                     .target_count = 1,
                     .area = fm_whole(target),
                     .cost = 300 };
    fm_extended_fft_describe(&m->fft, pass.uniforms);
    return pass;
}

/* Leaves the weighted sums of the product in m->spectrum. */
static fm_status convolve(fm_modulus *m, const fm_texture *x, const fm_texture *by,
                          const fm_texture *less)
{
    fm_pass pass = pass_into(m, &m->scratch);
    pass.inputs[0] = (fm_input){ "a", &m->spectrum };
    pass.inputs[1] = (fm_input){ "mixing", &m->mixing };
    pass.inputs[2] = (fm_input){ "b", by };
    pass.inputs[3] = (fm_input){ "less", less };
    FM_TRY(fm_extended_fft_run(&m->fft, x, &m->spectrum));
    FM_TRY(compile_product(m->device, less ? 3 : by ? 2 : 1, &pass.program));
    FM_TRY(fm_pass_run(m->device, &pass));
    return fm_extended_fft_run(&m->fft, &m->scratch, &m->spectrum);
}

static fm_status round_sums(fm_modulus *m, bool measures, bool triple, int addend)
{
    fm_pass pass = pass_into(m, &m->scratch);
    pass.inputs[0] = (fm_input){ "sums", &m->spectrum };
    pass.inputs[1] = (fm_input){ "weights", &m->inverse_weights };
    pass.uniforms[6] = (fm_uniform){ "triples", { triple } };
    pass.uniforms[7] = (fm_uniform){ "addend", { (float)addend } };
    pass.checked = !measures && fm_counts_fragments(&m->device->caps);
    FM_TRY(compile_round(m->device, measures, &pass.program));
    return fm_pass_run(m->device, &pass);
}

static fm_status carry(fm_modulus *m, fm_texture *x, bool triple, int addend)
{
    fm_pass pass = pass_into(m, x);
    pass.inputs[0] = (fm_input){ "rounded", &m->scratch };
    pass.inputs[1] = (fm_input){ "weights", &m->weights };
    FM_TRY(round_sums(m, false, triple, addend));
    FM_TRY(fm_program_get(m->device, "prime/carry.glsl", NULL, &pass.program));
    return fm_pass_run(m->device, &pass);
}

fm_status fm_square(fm_modulus *m, fm_texture *x, bool triple, int addend)
{
    FM_TRY(convolve(m, x, NULL, NULL));
    return carry(m, x, triple, addend);
}

fm_status fm_multiply(fm_modulus *m, fm_texture *x, const fm_texture *by, const fm_texture *less)
{
    FM_TRY(convolve(m, x, by, less));
    return carry(m, x, false, 0);
}

fm_status fm_measure_round_off(fm_modulus *m, const fm_texture *x, double *error)
{
    const fm_texture *errors = &m->scratch;
    FM_TRY(convolve(m, x, NULL, NULL));
    FM_TRY(round_sums(m, true, false, 0));
    float(*texels)[4] = calloc((size_t)errors->width * (size_t)errors->height, sizeof *texels);
    fm_status status =
        texels ? fm_texture_read(m->device, errors, fm_whole(errors), texels, (size_t)errors->width)
               : FM_OUT_OF_MEMORY();
    *error = 0;
    for (int i = 0; i < m->length && status == FM_OK; i++)
        *error = fmax(*error, (double)texels[i / 2][i % 2]);
    free(texels);
    return status;
}
