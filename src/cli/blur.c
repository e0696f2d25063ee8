#include <fragmill/primitives.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/arrays.h"
#include "io/pictures/png_samples.h"

static const char help[] =
    "usage: fragmill blur IN.png --sigma S -o OUT.png\n\n"
    "A Gaussian blur of each channel's stored values, clamped at the edges.\n\n"
    "  --sigma S           the standard deviation, in pixels\n"
    "  -o, --output FILE   the result, with the same channels and depth\n\n"
    "Example:\n"
    "  fragmill lbm cavity --size 32x32 -o box && fragmill blur box/speed.png --sigma 2 -o "
    "soft.png\n";

static fm_status blur_channels(cli *run, fm_png_samples *image, double sigma, fm_host_array *plane,
                               fm_array *arrays[2])
{
    FM_TRY(cli_open(run, false));
    FM_TRY(cli_check_memory(run, 4 * fm_array_bytes(run->device, 2, plane->shape)));
    FM_TRY(cli_upload(run, plane, &arrays[0]));
    FM_TRY(cli_upload(run, plane, &arrays[1]));
    FM_TRY(fm_host_array_allocate(plane, &run->error));
    fm_span values = fm_span_of(plane->values, plane->count * sizeof(float));
    for (size_t channel = 0; channel < image->channels; channel++) {
        fm_png_get_channel(image, channel, plane->values);
        FM_TRY(cli_from_device(run, fm_array_write(arrays[0], values)));
        FM_TRY(cli_from_device(run, fm_blur(arrays[0], arrays[1], sigma)));
        FM_TRY(cli_from_device(run, fm_array_read(arrays[1], values)));
        fm_png_set_channel(image, channel, plane->values);
    }
    cli_clear_progress(run);
    return FM_OK;
}

static fm_status run_blur(cli *run)
{
    const char *output = NULL, *sigma_text = NULL;
    double sigma = 0;
    FM_TRY(cli_parse(run, (cli_option[]){ { "output", 'o', .value = &output },
                                          { "sigma", .value = &sigma_text },
                                          { 0 } }));
    if (run->argument_count != 1 || !sigma_text || !output || strlen(output) < 4 ||
        strcasecmp(output + strlen(output) - 4, ".png") != 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "usage: fragmill blur IN.png --sigma S -o OUT.png");
    FM_TRY(cli_real(run, "--sigma", sigma_text, 0, 1e300, &sigma));
    FM_TRY(fm_check_writable(output, &run->error));

    fm_png_samples image;
    fm_array *arrays[2] = { NULL };
    fm_status status = fm_png_samples_load(run->arguments[0], &image, &run->error);
    fm_host_array plane = { 2, { image.height, image.width } };
    if (status == FM_OK)
        status = blur_channels(run, &image, sigma, &plane, arrays);
    if (status == FM_OK)
        status = fm_png_samples_save(output, &image, &run->error);
    fm_array_destroy(&arrays[0]);
    fm_array_destroy(&arrays[1]);
    fm_host_array_free(&plane);
    free(image.bytes);
    return status;
}

const cli_command cli_blur = { "blur", "a Gaussian blur of a PNG image", help, run_blur };
