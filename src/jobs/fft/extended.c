#include "jobs/fft/extended.h"

#include <math.h>
#include <stdlib.h>

fm_status fm_fill_with_pairs(fm_device *device, const fm_texture *texture, int count,
                             fm_pair_source source, void *user)
{
    enum {
        STAGED_ROWS = 64
    };
    int width = texture->width;
    float(*texels)[4] = calloc((size_t)width * STAGED_ROWS, sizeof *texels);
    fm_status status = texels ? FM_OK : FM_OUT_OF_MEMORY();
    for (int row = 0; row < texture->height && status == FM_OK; row += STAGED_ROWS) {
        fm_rect area = { 0, row, width, FM_MIN(STAGED_ROWS, texture->height - row) };
        for (int i = 0; i < FM_MIN(width * area.height, count - row * width); i++) {
            double numbers[2];
            source(user, row * width + i, numbers);
            for (int part = 0; part < 2; part++) {
                fm_pair pair = fm_pair_of(numbers[part]);
                texels[i][part] = pair.high;
                texels[i][2 + part] = pair.low;
            }
        }
        status = fm_texture_write(device, texture, area, texels, (size_t)width);
    }
    free(texels);
    return status;
}

/* In the old dialects, layers are a texture with three dimensions. */
static int longest_side(const fm_device *device)
{
    const fm_caps *caps = &device->caps;
    return fm_is_modern(fm_gl_dialect(&device->gl))
               ? caps->max_texture
               : FM_MIN(caps->max_texture, caps->max_3d_texture);
}

static int width_for(const fm_device *device, int length)
{
    enum {
        WIDEST = 2048
    };
    return fm_power_of_two_within(
        FM_MIN(FM_MIN(WIDEST, longest_side(device)), (int)(2 * sqrt(length))));
}

/* Odd radices go first, since the first stage has no twiddles and they have most other work. */
int fm_extended_fft_radices(const fm_device *device, int length, int radices[24])
{
    static const int choices[] = { 7, 5, 3, 8, 4, 2 };
    int count = 0, left = length;
    if (length < 2 || length > 1 << 24)
        return 0;
    /* The layers share the rows, and there are at least two. */
    int rows = FM_DIVIDE_UP(length, width_for(device, length));
    if (rows > device->caps.max_texture || rows > 2 * longest_side(device))
        return 0;
    for (size_t i = 0; i < FM_COUNT(choices); i++) {
        int radix = choices[i];
        /* 4 x 4 is as few stages as 8 x 2, and less work. */
        for (;
             radix <= device->caps.draw_buffers && left % radix == 0 && !(radix == 8 && left == 16);
             left /= radix)
            radices[count++] = radix;
    }
    return left == 1 ? count : 0;
}

static fm_status compile_stage(fm_device *device, int radix, bool first, fm_program **program)
{
    return fm_program_get(device, "fft/butterfly.glsl",
                          (fm_define[]){ { "RADIX", radix }, { "FIRST", first }, { 0 } }, program);
}

fm_status fm_extended_fft_compile(fm_device *device, int length)
{
    int radices[24], stages = fm_extended_fft_radices(device, length, radices);
    FM_TRY(fm_check_extended(device, false));
    if (stages == 0)
        return FM_FAIL(
            FM_E_UNSUPPORTED,
            "a transform of %d needs more targets or larger textures than profile %s has", length,
            fm_profile_name(device->profile));
    for (int stage = 0; stage < stages; stage++)
        FM_TRY(compile_stage(device, radices[stage], stage == 0, &(fm_program *){ NULL }));
    return FM_OK;
}

static fm_status new_layers(const fm_extended_fft *fft, int radix, fm_texture *texture)
{
    return fm_texture_new_layered(fft->device, texture, fft->width,
                                  FM_DIVIDE_UP(fft->length / radix, fft->width), radix, FM_SINGLE);
}

fm_status fm_extended_fft_new_input(const fm_extended_fft *fft, fm_texture *input)
{
    return fm_texture_new(fft->device, input, fft->width, FM_DIVIDE_UP(fft->length, fft->width), 4);
}

fm_status fm_extended_fft_new_output(const fm_extended_fft *fft, fm_texture *output)
{
    return new_layers(fft, fft->radices[fft->stage_count - 1], output);
}

static void describe_layers(const fm_extended_fft *fft, int layers, fm_uniform uniforms[3])
{
    int in_each = fft->length / layers;
    uniforms[0] = (fm_uniform){ "row_length", { (float)fft->width } };
    uniforms[1] = (fm_uniform){ "layer_length", { (float)in_each } };
    uniforms[2] = (fm_uniform){ "layer_count", { (float)layers } };
}

void fm_extended_fft_describe(const fm_extended_fft *fft, fm_uniform uniforms[3])
{
    describe_layers(fft, fft->radices[fft->stage_count - 1], uniforms);
}

/* The stage that joins transforms of length L has entry u L + k for input u at frequency k. Input 0
 * needs none, so the stages' entries follow on from each other. */
static void find_twiddle(void *user, int index, double numbers[2])
{
    const fm_extended_fft *fft = user;
    int done = 1, stage = 0;
    while (index >= done * fft->radices[stage])
        done *= fft->radices[stage++];
    int input = index / done;
    double angle = -2 * M_PI * input * (index % done) / done / fft->radices[stage];
    numbers[0] = cos(angle);
    numbers[1] = sin(angle);
}

static void find_roots(int radix, double roots[FM_MAX_TARGETS][4])
{
    for (int i = 0; i < radix; i++) {
        for (int part = 0; part < 2; part++) {
            fm_pair pair = fm_pair_of((part ? sin : cos)(-2 * M_PI * i / radix));
            roots[i][part] = (double)pair.high;
            roots[i][2 + part] = (double)pair.low;
        }
    }
}

fm_status fm_extended_fft_start(fm_extended_fft *fft, fm_device *device, int length)
{
    *fft = (fm_extended_fft){ device, length, width_for(device, length) };
    FM_TRY(fm_extended_fft_compile(device, length));
    fft->stage_count = fm_extended_fft_radices(device, length, fft->radices);
    for (int stage = 0; stage < fft->stage_count; stage++) {
        int radix = fft->radices[stage];
        find_roots(radix, fft->roots[radix]);
        FM_TRY(compile_stage(device, radix, stage == 0, &fft->programs[stage]));
        fm_texture *buffer = &fft->buffers[radix][stage % 2];
        if (stage + 1 < fft->stage_count && !buffer->id)
            FM_TRY(new_layers(fft, radix, buffer));
    }
    FM_TRY(fm_extended_fft_new_input(fft, &fft->twiddles));
    return fm_fill_with_pairs(device, &fft->twiddles, length, find_twiddle, fft);
}

void fm_extended_fft_free(fm_extended_fft *fft)
{
    fm_texture_free(fft->device, &fft->twiddles);
    for (size_t i = 0; i < 2 * FM_COUNT(fft->buffers); i++)
        fm_texture_free(fft->device, &fft->buffers[i / 2][i % 2]);
}

fm_status fm_extended_fft_run(fm_extended_fft *fft, const fm_texture *input,
                              const fm_texture *output)
{
    for (int stage = 0, done = 1; stage < fft->stage_count; done *= fft->radices[stage++]) {
        int radix = fft->radices[stage], spacing = fft->length / done / radix, width = fft->width;
        int rows_apart = spacing / width, twiddle_rows = done / width;
        fm_pass pass = {
            .program = fft->programs[stage],
            .inputs = { { "source", input }, { "twiddles", &fft->twiddles } },
            .uniforms = { [3] = { "spacing", { (float)spacing } },
                          { "first_twiddle", { (float)done } },
                          { "to_next_input", { (float)(spacing % width), (float)rows_apart } },
                          { "to_next_twiddle", { (float)(done % width), (float)twiddle_rows } } },
            .settings = &(fm_setting){ "roots", *fft->roots[radix], 4 * radix },
            .setting_count = 1,
            .targets = stage + 1 < fft->stage_count ? &fft->buffers[radix][stage % 2] : output,
            .target_count = radix,
            .cost = 200.0 * radix,
        };
        describe_layers(fft, FM_MAX(1, input->layers), pass.uniforms);
        pass.area = fm_whole(pass.targets);
        FM_TRY(fm_pass_run(fft->device, &pass));
        input = pass.targets;
    }
    return FM_OK;
}
