#include "app/files/picture_array.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/files/png.h"
#include "base/layout.h"

bool fm_is_picture_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".png") == 0;
}

static fm_status convert(const fm_image *image, fm_host_array *array)
{
    *array = (fm_host_array){ image->channels > 1 ? 3 : 2,
                              { (size_t)image->height, (size_t)image->width,
                                image->channels > 1 ? (size_t)image->channels : 0 } };
    FM_TRY(fm_host_array_allocate(array));
    for (size_t i = 0; i < array->count; i++)
        ((float *)array->values)[i] = (float)fm_get_sample(image, i) / (float)fm_full_sample(image);
    return FM_OK;
}

fm_status fm_load_picture(const char *path, fm_host_array *array, bool *is_deep)
{
    fm_image image;
    fm_status status = fm_png_load(path, false, &image);
    if (status == FM_OK)
        status = convert(&image, array);
    *is_deep = image.is_deep;
    free(image.pixels);
    return status;
}

fm_status fm_check_picture_shape(const char *path, const fm_host_array *array)
{
    const size_t *shape = array->shape, longest = 1000000; /* that libpng takes */
    if (array->ndim >= 2 && FM_MIN(shape[0], shape[1]) > 0 &&
        FM_MAX(shape[0], shape[1]) <= longest &&
        (array->ndim == 2 || (shape[2] >= 1 && shape[2] <= 4)))
        return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT,
                   "%s: a picture is (H, W), or (H, W, channels) with 1 to 4 channels, of 1 to a "
                   "million pixels a side, and the output is %s",
                   path, fm_format_shape(array->ndim, shape).text);
}

fm_status fm_save_picture(const char *path, const fm_host_array *array, bool is_deep,
                          size_t *clipped)
{
    fm_image image = { (int)array->shape[1], (int)array->shape[0],
                       array->ndim == 3 ? (int)array->shape[2] : 1, malloc(array->count << is_deep),
                       is_deep };
    double full = fm_full_sample(&image);
    *clipped = 0;
    for (size_t i = 0; image.pixels && i < array->count; i++) {
        double sample = rint(fm_load_element(array, i) * full);
        *clipped += !(sample >= 0 && sample <= full);
        fm_set_sample(&image, i, (int)fmin(full, fmax(0, sample)));
    }
    return fm_png_save(path, image.pixels ? FM_OK : FM_OUT_OF_MEMORY(), &image);
}
