#include "app/array/blur.h"

#include <fragmill/primitives.h>
#include <math.h>

#include "app/arrays.h"
#include "app/files/picture_array.h"
#include "app/files/png.h"

static float get(const fm_image *image, size_t pixel, int channel)
{
    return (float)fm_get_sample(image, pixel * (size_t)image->channels + (size_t)channel);
}

static void set(const fm_image *image, size_t pixel, int channel, float value)
{
    fm_set_sample(image, pixel * (size_t)image->channels + (size_t)channel,
                  (int)lrintf(fminf(value, (float)fm_full_sample(image))));
}

typedef struct blurring {
    fm_image image;
    double sigma;
    fm_array *arrays[2];
    fm_host_array plane, alpha; /* the latter once blurred, if there is any */
} blurring;

/* What cannot be seen must not tint its neighbours, so a colour counts as much as its alpha. */
static fm_status blur_channel(blurring *b, int channel, bool is_weighted, fm_host_array *blurred)
{
    float *values = blurred->values;
    fm_span span = fm_span_of(values, blurred->count * sizeof *values);
    for (size_t i = 0; i < blurred->count; i++)
        values[i] = get(&b->image, i, channel) *
                    (is_weighted ? get(&b->image, i, b->image.channels - 1) : 1);
    FM_TRY(fm_array_write(b->arrays[0], span));
    FM_TRY(fm_blur(b->arrays[0], b->arrays[1], b->sigma));
    return fm_array_read(b->arrays[1], span);
}

static fm_status blur_image(cli *run, blurring *b)
{
    const fm_image *image = &b->image;
    bool has_alpha = image->channels % 2 == 0;
    int colours = image->channels - has_alpha;
    b->plane = b->alpha = (fm_host_array){ 2, { (size_t)image->height, (size_t)image->width } };
    FM_TRY(cli_open(run, false));
    FM_TRY(fm_check_room(run->device, 4 * fm_array_bytes(run->device, 2, b->plane.shape)));
    FM_TRY(cli_upload(run, &b->plane, &b->arrays[0]));
    FM_TRY(cli_upload(run, &b->plane, &b->arrays[1]));
    FM_TRY(fm_host_array_allocate(&b->plane));
    if (has_alpha) {
        FM_TRY(fm_host_array_allocate(&b->alpha));
        FM_TRY(blur_channel(b, colours, false, &b->alpha));
    }
    const float *values = b->plane.values, *alpha = b->alpha.values;
    for (int channel = 0; channel < colours; channel++) {
        FM_TRY(blur_channel(b, channel, has_alpha, &b->plane));
        for (size_t i = 0; i < b->plane.count; i++)
            if (!has_alpha || alpha[i] > 0)
                set(image, i, channel, has_alpha ? values[i] / alpha[i] : values[i]);
    }
    for (size_t i = 0; i < b->alpha.count; i++)
        set(image, i, colours, alpha[i]);
    cli_clear_progress(run);
    return fm_check_stop();
}

fm_status cli_run_blur(cli *run)
{
    const char *output = NULL, *sigma_text = NULL;
    blurring b = { 0 };
    FM_TRY(cli_parse(run, (cli_option[]){ { "output", 'o', .value = &output },
                                          { "sigma", .value = &sigma_text },
                                          { 0 } }));
    if (run->argument_count != 1 || !sigma_text || !output || !fm_is_picture_file(output))
        return FM_FAIL(FM_E_ARGUMENT, "usage: fragmill blur IN.png --sigma S -o OUT.png");
    FM_TRY(cli_real("--sigma", sigma_text, 0, 1e300, &b.sigma));
    FM_TRY(cli_will_read(run, run->arguments[0]));
    FM_TRY(cli_will_write(run, output));
    FM_TRY(fm_check_writable(output));

    fm_status status = fm_png_load(run->arguments[0], false, &b.image);
    status = fm_png_save(output, status == FM_OK ? blur_image(run, &b) : status, &b.image);
    fm_array_destroy(&b.arrays[0]);
    fm_array_destroy(&b.arrays[1]);
    fm_host_array_free(&b.plane);
    fm_host_array_free(&b.alpha);
    return status;
}
