#include "io/pictures/image.h"

#include <png.h>
#include <stb/stb_image_write.h>
#include <stdlib.h>

#include "io/shared_file.h"

static fm_status decode(png_image *png, fm_image *image, fm_error *error)
{
    if ((double)png->width * png->height > FM_MOST_PIXELS)
        return FM_FAIL(error, FM_E_ARGUMENT, "its %ux%u pixels are past the limit of %d million",
                       png->width, png->height, FM_MOST_PIXELS / 1000000);
    png->format = PNG_FORMAT_RGBA;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* as paint programs mean it */
    *image = (fm_image){ (int)png->width, (int)png->height, 4,
                         malloc((size_t)png->width * png->height * 4) };
    if (!image->pixels)
        return FM_OUT_OF_MEMORY(error);
    if (!png_image_finish_read(png, NULL, image->pixels, 0, NULL))
        return FM_FAIL(error, FM_E_ARGUMENT, "it is damaged or cut short (%s)", png->message);
    return FM_OK;
}

fm_status fm_image_load(const char *path, fm_image *image, fm_error *error)
{
    png_image png = { .version = PNG_IMAGE_VERSION };
    *image = (fm_image){ 0 };
    fm_status status =
        png_image_begin_read_from_file(&png, path)
            ? decode(&png, image, error)
            : FM_FAIL(error, FM_E_ARGUMENT, "cannot read it as a PNG image: %s", png.message);
    png_image_free(&png);
    return status == FM_OK ? FM_OK : FM_FAIL(error, status, "%s: %s", path, error->text);
}

static void append(void *stream, void *bytes, int count)
{
    fwrite(bytes, 1, (size_t)count, stream);
}

fm_status fm_image_save(const char *path, const fm_image *image, fm_error *error)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path, error));
    if (stbi_write_png_to_func(append, file.stream, image->width, image->height, image->channels,
                               image->pixels, 0))
        return fm_finish_writing(&file, path, error);
    fm_abandon_writing();
    return FM_FAIL(error, FM_E_HOST_MEMORY, "%s: out of memory", path);
}
