#include "array/array.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fm_type_names[] = { "float32", "int32", "uint32", NULL };

bool fm_same_shape(const fm_array *one, const fm_array *other)
{
    return one->ndim == other->ndim && memcmp(one->shape, other->shape, sizeof one->shape) == 0;
}

double fm_array_bytes(const fm_device *device, int ndim, const size_t *shape)
{
    double bytes = device->caps.single_channel || !device->caps.float_textures ? 4 : 16;
    for (int axis = 0; axis < ndim; axis++)
        bytes *= (double)shape[axis];
    return bytes;
}

static fm_status check_desc(fm_device *device, const fm_array_desc *desc)
{
    if (desc->ndim < 1 || desc->ndim > 3)
        return FM_FAIL(FM_E_ARGUMENT, "an array has 1 to 3 axes, not %d", desc->ndim);
    if ((unsigned)desc->type > FM_UINT32)
        return FM_FAIL(FM_E_ARGUMENT,
                       "an array holds float32, int32 or uint32, and not type number %d",
                       (int)desc->type);
    if (desc->type != FM_FLOAT32 && device->caps.glsl < 130)
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "%s needs profile gl3, and this is %s, which has only float32",
                       fm_type_names[desc->type], fm_profile_name(device->profile));
    return fm_check_room(device, fm_array_bytes(device, desc->ndim, desc->shape));
}

fm_status fm_array_allocate(fm_device *device, fm_array **array, const fm_array_desc *desc,
                            int lanes)
{
    *array = NULL;
    FM_TRY(check_desc(device, desc));
    fm_layout layout = fm_lay_out(desc->ndim, desc->shape, fm_tile_side(device));
    *array = calloc(1, sizeof **array);
    if (!*array)
        return FM_OUT_OF_MEMORY();
    **array = (fm_array){ .type = desc->type, .ndim = desc->ndim, .layout = layout };
    memcpy((*array)->shape, desc->shape, (size_t)desc->ndim * sizeof *desc->shape);
    fm_tie_to(device, &(*array)->tie, &(*array)->device);

    fm_status status = fm_grid_new(device, &(*array)->grid, fm_array_grid_desc(*array, lanes));
    if (status != FM_OK)
        fm_array_free(array);
    return status;
}

static fm_status check_span(const fm_array *array, fm_span data)
{
    size_t count = array->layout.count;
    if (data.bytes != 4 * count || (data.bytes && !data.data))
        return FM_FAIL(FM_E_ARGUMENT,
                       "the array's %zu elements take %zu bytes, but the span has %zu", count,
                       4 * count, data.data ? data.bytes : 0);
    return FM_OK;
}

static bool any_subnormal(const float *values, size_t count)
{
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= fabsf(values[i]) < FLT_MIN && values[i] != 0;
    return any;
}

static fm_status upload(fm_array *array, fm_span data)
{
    float largest = 0;
    size_t floats = array->type == FM_FLOAT32 ? array->layout.count : 0;
    FM_TRY(check_span(array, data));
    FM_TRY(fm_check_range(array->device, data.data, floats, &largest));
    FM_TRY(fm_array_set_lanes(array, 1, false));
    array->largest = largest;
    array->has_subnormals = !array->device->caps.float_bits && any_subnormal(data.data, floats);
    return fm_grid_write(array->device, &array->grid, 0, 0, array->layout.count, data.data);
}

fm_status fm_array_download(const fm_array *array, void *values)
{
    if (fm_array_lanes(array) > 1)
        return fm_array_download_lanes(array, values);
    return fm_grid_read(array->device, &array->grid, 0, 0, array->layout.count, values);
}

fm_status fm_array_find_largest(const fm_array *array, float *largest)
{
    float *values = malloc(array->layout.count * sizeof *values);
    if (!values)
        return FM_OUT_OF_MEMORY();
    *largest = 0;
    fm_status status = fm_array_download(array, values);
    if (status == FM_OK)
        status = fm_check_range(array->device, values, array->layout.count, largest);
    free(values);
    return status;
}

fm_status fm_array_check_sum_range(const fm_array *array)
{
    fm_device *device = array->device;
    double most = ldexp(1, device->caps.max_exponent) / (double)array->layout.count;
    float largest = array->largest;
    if ((double)largest > most)
        FM_TRY(fm_array_find_largest(array, &largest));
    if ((double)largest <= most)
        return FM_OK;
    return FM_FAIL(FM_E_RANGE,
                   "a sum of numbers up to %g may pass 2^%d, where %s stops; scale them down",
                   (double)largest, device->caps.max_exponent, device->name);
}

fm_status fm_array_prepare_target(fm_array *array, int lanes)
{
    const fm_caps *caps = &array->device->caps;
    array->largest = fm_has_whole_range(caps) ? 0 : ldexpf(1, caps->max_exponent);
    array->has_subnormals = false;
    return fm_array_set_lanes(array, lanes, false);
}

fm_status fm_array_clear(fm_array *array)
{
    array->largest = 0;
    array->has_subnormals = false;
    return fm_grid_clear(array->device, &array->grid);
}

fm_status fm_array_create(fm_device *device, fm_array **array, const fm_array_desc *desc)
{
    FM_TRY(fm_array_allocate(device, array, desc, 1));
    fm_status status = desc->data.data || desc->data.bytes ? upload(*array, desc->data)
                       : desc->skips_zeros                 ? fm_array_prepare_target(*array, 1)
                                                           : fm_array_clear(*array);
    if (status != FM_OK)
        fm_array_free(array);
    return status;
}

fm_status fm_array_create_like(const fm_array *model, fm_array **array)
{
    fm_array_desc desc = { .ndim = model->ndim, .type = model->type };
    memcpy(desc.shape, model->shape, sizeof desc.shape);
    return fm_array_allocate(model->device, array, &desc, fm_array_lanes(model));
}

void fm_array_free(fm_array **array)
{
    if (!*array)
        return;
    fm_grid_free((*array)->device, &(*array)->grid);
    fm_untie(&(*array)->tie);
    free(*array);
    *array = NULL;
}

fm_status fm_array_expect(fm_device *device, fm_array *array, const char *what, int ndim,
                          const size_t *shape)
{
    if (!array)
        return FM_OK;
    if (array->device != device || array->type != FM_FLOAT32 || array->ndim != ndim ||
        memcmp(array->shape, shape, (size_t)ndim * sizeof *shape) != 0)
        return FM_FAIL(FM_E_ARGUMENT,
                       "the array for the %s must be float32 of shape %s, on the same device", what,
                       fm_format_shape(ndim, shape).text);
    return fm_array_prepare_target(array, 1);
}

fm_status fm_array_new(fm_device *device, fm_array **array, const fm_array_desc *desc)
{
    fm_array_desc ours;
    if (!array)
        return FM_E_ARGUMENT;
    *array = NULL;
    FM_TRY(fm_device_enter(device));
    fm_status status = fm_read_desc(&ours, sizeof ours, desc);
    if (status == FM_OK)
        status = fm_array_create(device, array, &ours);
    return fm_device_leave(device, status);
}

static void release(void *array)
{
    fm_array_free(array);
}

void fm_array_destroy(fm_array **array)
{
    if (array && *array)
        fm_destroy(&(*array)->tie, release, array);
}

fm_status fm_array_write(fm_array *array, fm_span data)
{
    if (!array)
        return FM_E_ARGUMENT;
    FM_TRY(fm_device_enter(array->device));
    return fm_device_leave(array->device, upload(array, data));
}

fm_status fm_array_read(const fm_array *array, fm_span data)
{
    if (!array)
        return FM_E_ARGUMENT;
    FM_TRY(fm_device_enter(array->device));
    fm_status status = check_span(array, data);
    return fm_device_leave(array->device,
                           status == FM_OK ? fm_array_download(array, data.data) : status);
}

int fm_array_ndim(const fm_array *array)
{
    return array->ndim;
}

const size_t *fm_array_shape(const fm_array *array)
{
    return array->shape;
}

size_t fm_array_count(const fm_array *array)
{
    return array->layout.count;
}

fm_type fm_array_type(const fm_array *array)
{
    return array->type;
}
