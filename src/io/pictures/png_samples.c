#include "io/pictures/png_samples.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "io/pictures/image.h"
#include "io/shared_file.h"

#define NO_MEMORY "out of memory"

static void give_up(png_structp png, png_const_charp message)
{
    fm_error_set(png_get_error_ptr(png), "%s", message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static uint8_t *row_of(const fm_png_samples *image, size_t y)
{
    return image->bytes + y * image->width * image->channels * image->sample_bytes;
}

static void read_rows(png_structp png, png_infop info, fm_png_samples *image)
{
    png_read_info(png, info);
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *image = (fm_png_samples){ png_get_image_width(png, info), png_get_image_height(png, info),
                               png_get_channels(png, info), png_get_bit_depth(png, info) / 8U };
    if ((double)image->width * (double)image->height > FM_MOST_PIXELS)
        png_error(png, "it has more pixels than the limit of 67 million");
    image->bytes = calloc(image->height, png_get_rowbytes(png, info));
    if (!image->bytes)
        png_error(png, NO_MEMORY);
    for (size_t y = 0; y < (size_t)passes * image->height; y++)
        png_read_row(png, row_of(image, y % image->height), NULL);
}

static void write_rows(png_structp png, png_infop info, fm_png_samples *image)
{
    static const int kinds[] = { PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGBA };
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height,
                 8 * (int)image->sample_bytes, kinds[image->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t y = 0; y < image->height; y++)
        png_write_row(png, row_of(image, y));
    png_write_end(png, NULL);
}

static bool attempt(void (*work)(png_structp, png_infop, fm_png_samples *), png_structp png,
                    png_infop info, FILE *file, fm_png_samples *image)
{
    if (!info || setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    work(png, info, image);
    return true;
}

fm_status fm_png_samples_load(const char *path, fm_png_samples *image, fm_error *error)
{
    *image = (fm_png_samples){ 0 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return FM_FAIL(error, FM_E_ARGUMENT, "%s: %s", path, strerror(errno));
    fm_error cause = { NO_MEMORY };
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &cause, give_up, ignore);
    png_infop info = png_create_info_struct(png);
    bool read = attempt(read_rows, png, info, file, image);
    png_destroy_read_struct(&png, &info, NULL);
    bool ended = feof(file);
    fclose(file);
    return read ? FM_OK
                : FM_FAIL(error, strcmp(cause.text, NO_MEMORY) ? FM_E_ARGUMENT : FM_E_HOST_MEMORY,
                          "%s: cannot read it as a PNG image: %s", path,
                          ended ? "it is cut short" : cause.text);
}

fm_status fm_png_samples_save(const char *path, const fm_png_samples *image, fm_error *error)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path, error));
    fm_error cause = { NO_MEMORY };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &cause, give_up, ignore);
    png_infop info = png_create_info_struct(png);
    fm_png_samples same = *image;
    bool written = attempt(write_rows, png, info, file.stream, &same);
    png_destroy_write_struct(&png, &info);
    if (written || ferror(file.stream))
        return fm_finish_writing(&file, path, error);
    fm_abandon_writing();
    return FM_FAIL(error, FM_E_FILE, "%s: cannot write it: %s", path, cause.text);
}

void fm_png_get_channel(const fm_png_samples *image, size_t channel, float *values)
{
    for (size_t i = 0; i < image->width * image->height; i++) {
        const uint8_t *sample =
            image->bytes + (i * image->channels + channel) * image->sample_bytes;
        values[i] = (float)(image->sample_bytes == 2 ? 256 * sample[0] + sample[1] : sample[0]);
    }
}

void fm_png_set_channel(fm_png_samples *image, size_t channel, const float *values)
{
    for (size_t i = 0; i < image->width * image->height; i++) {
        uint8_t *sample = image->bytes + (i * image->channels + channel) * image->sample_bytes;
        long value = FM_MIN(lrintf(values[i]), image->sample_bytes == 2 ? 65535 : 255);
        sample[0] = (uint8_t)(value >> 8);
        sample[image->sample_bytes - 1] = (uint8_t)value;
    }
}
