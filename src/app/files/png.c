#include "app/files/png.h"

#include <errno.h>
#include <png.h>
#include <string.h>

#include "app/files/shared_file.h"

enum {
    MOST_PIXELS = 1 << 26
};

typedef struct transfer {
    fm_image *image;
    bool as_rgba, is_out_of_memory;
} transfer;

static void give_up(png_structp png, png_const_charp message)
{
    fm_error_set("%s", message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static uint8_t *row_of(const fm_image *image, int y)
{
    return image->pixels + ((size_t)y * (size_t)(image->width * image->channels) << image->is_deep);
}

static void read_rows(png_structp png, png_infop info, transfer *t)
{
    png_read_info(png, info);
    png_set_expand(png);
    if (t->as_rgba) {
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    fm_image *image = t->image;
    *image =
        (fm_image){ (int)png_get_image_width(png, info), (int)png_get_image_height(png, info),
                    png_get_channels(png, info), .is_deep = png_get_bit_depth(png, info) == 16 };
    if ((double)image->width * image->height > MOST_PIXELS)
        png_error(png, "it has more pixels than the limit of 67 million");
    image->pixels = calloc((size_t)image->height, png_get_rowbytes(png, info));
    t->is_out_of_memory = !image->pixels;
    if (!image->pixels)
        png_error(png, "out of memory");
    for (int y = 0; y < passes * image->height; y++)
        png_read_row(png, row_of(image, y % image->height), NULL);
}

static void write_rows(png_structp png, png_infop info, transfer *t)
{
    static const int kinds[] = { PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGBA };
    const fm_image *image = t->image;
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height,
                 image->is_deep ? 16 : 8, kinds[image->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, row_of(image, y));
    png_write_end(png, NULL);
}

static bool attempt(void (*work)(png_structp, png_infop, transfer *), png_structp png,
                    png_infop info, FILE *file, transfer *t)
{
    fm_error_set("out of memory");
    if (!info || setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    work(png, info, t);
    return true;
}

fm_status fm_png_load(const char *path, bool as_rgba, fm_image *image)
{
    *image = (fm_image){ 0 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return FM_FAIL(FM_E_ARGUMENT, "%s: %s", path, strerror(errno));
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
    png_infop info = png_create_info_struct(png);
    transfer t = { image, as_rgba, !info };
    bool read = attempt(read_rows, png, info, file, &t), ended = feof(file);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return read ? FM_OK
                : FM_FAIL(t.is_out_of_memory ? FM_E_HOST_MEMORY : FM_E_ARGUMENT,
                          "%s: cannot read it as a PNG image: %s", path,
                          ended ? "it is cut short" : fm_error()->text);
}

static fm_status save(const char *path, fm_image *image)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path));
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
    png_infop info = png_create_info_struct(png);
    bool written = attempt(write_rows, png, info, file.stream, &(transfer){ image });
    png_destroy_write_struct(&png, &info);
    if (written || ferror(file.stream))
        return fm_finish_writing(&file, path);
    fm_abandon_writing();
    return FM_FAIL(FM_E_FILE, "%s: cannot write it: %s", path, fm_error()->text);
}

fm_status fm_png_save(const char *path, fm_status status, fm_image *image)
{
    if (status == FM_OK)
        status = save(path, image);
    free(image->pixels);
    image->pixels = NULL;
    return status;
}
