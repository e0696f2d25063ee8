#include "core/array.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fm_type_names[] = { "float32", "int32", "uint32", NULL };

int fm_tile_side(const fm_device *device)
{
    enum {
        LARGEST = 8192
    }; /* drivers refuse single textures much past 1 GiB */
    return fm_power_of_two_within(FM_MIN(device->caps.max_texture, LARGEST));
}

fm_shape_text fm_format_shape(int ndim, const size_t *shape)
{
    fm_shape_text out = { "(" };
    for (int axis = 0; axis < ndim; axis++)
        snprintf(out.text + strlen(out.text), sizeof out.text / 3, "%zu%s", shape[axis],
                 axis + 1 < ndim ? ", "
                 : ndim == 1     ? ",)"
                                 : ")");
    return out;
}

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
        return FM_FAIL(&device->error, FM_E_ARGUMENT, "an array has 1 to 3 axes, not %d",
                       desc->ndim);
    if ((unsigned)desc->type > FM_UINT32)
        return FM_FAIL(&device->error, FM_E_ARGUMENT, "there is no type number %d",
                       (int)desc->type);
    if (desc->type != FM_FLOAT32 && device->caps.glsl < 130)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "%s needs profile gl3, and this is %s, which has only float32",
                       fm_type_names[desc->type], fm_profile_name(device->profile));
    double bytes = fm_array_bytes(device, desc->ndim, desc->shape);
    if (bytes / (1 << 20) > device->caps.memory_mb || bytes > (double)(SIZE_MAX / 2))
        return FM_FAIL(&device->error, FM_E_DEVICE_MEMORY,
                       "an array of %.0f MiB is more than the %d MiB that %s has for textures",
                       bytes / (1 << 20), device->caps.memory_mb, device->name);
    return FM_OK;
}

static fm_status allocate(fm_device *device, fm_array **array, const fm_array_desc *desc)
{
    *array = NULL;
    FM_TRY(check_desc(device, desc));
    fm_layout layout = fm_lay_out(desc->ndim, desc->shape, fm_tile_side(device));
    *array = calloc(1, sizeof **array + layout.tile_count * sizeof(fm_texture));
    if (!*array)
        return FM_OUT_OF_MEMORY(&device->error);
    **array = (fm_array){ .type = desc->type, .ndim = desc->ndim, .layout = layout };
    memcpy((*array)->shape, desc->shape, (size_t)desc->ndim * sizeof *desc->shape);
    fm_tie_to(device, &(*array)->tie, &(*array)->device);

    fm_status status = FM_OK;
    size_t side = (size_t)layout.side;
    for (size_t tile = 0; tile < layout.tile_count && status == FM_OK; tile++)
        status = fm_texture_new_as(device, &(*array)->tiles[tile], layout.width,
                                   (int)FM_MIN(side, layout.height - tile * side), 1,
                                   desc->type == FM_FLOAT32 ? FM_SINGLE : FM_WORD);
    if (status != FM_OK)
        fm_array_free(array);
    return status;
}

static fm_status check_span(const fm_array *array, fm_span data)
{
    size_t count = array->layout.count;
    if (data.bytes != 4 * count || (data.bytes && !data.data))
        return FM_FAIL(&array->device->error, FM_E_ARGUMENT,
                       "the array's %zu elements take %zu bytes, but the span has %zu", count,
                       4 * count, data.data ? data.bytes : 0);
    return FM_OK;
}

typedef enum direction {
    TO_DEVICE,
    TO_HOST
} direction;

/* Whole rows go together, and a short one by itself. */
static fm_status move(const fm_array *array, uint32_t *values, direction way)
{
    const fm_layout *layout = &array->layout;
    size_t side = (size_t)layout->side, width = (size_t)layout->width;
    for (size_t row = 0, rows; row < layout->height; row += rows) {
        const fm_texture *tile = &array->tiles[row / side];
        rows = (size_t)tile->height - row % side;
        if (layout->last_width < layout->width)
            rows = FM_MIN(rows, FM_MAX(1, layout->runs - 1 - row % layout->runs));
        fm_rect area = { 0, (int)(row % side), fm_row_length(layout, row), (int)rows };
        uint32_t *first = values + fm_row_start(layout, row);
        FM_TRY(way == TO_HOST ? fm_texture_read(array->device, tile, area, first, width)
                              : fm_texture_write(array->device, tile, area, first, width));
    }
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
    array->largest = largest;
    array->has_subnormals = !array->device->caps.float_bits && any_subnormal(data.data, floats);
    return move(array, data.data, TO_DEVICE);
}

fm_status fm_array_download(const fm_array *array, void *values)
{
    return move(array, values, TO_HOST);
}

fm_status fm_array_find_largest(const fm_array *array, float *largest)
{
    float *values = malloc(array->layout.count * sizeof *values);
    if (!values)
        return FM_OUT_OF_MEMORY(&array->device->error);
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
    return FM_FAIL(&device->error, FM_E_RANGE,
                   "a sum of numbers up to %g may pass 2^%d, where %s stops; scale them down",
                   (double)largest, device->caps.max_exponent, device->name);
}

void fm_array_mark_computed(fm_array *array)
{
    const fm_caps *caps = &array->device->caps;
    array->largest = fm_has_whole_range(caps) ? 0 : ldexpf(1, caps->max_exponent);
    array->has_subnormals = false;
}

fm_status fm_array_clear(fm_array *array)
{
    array->largest = 0;
    array->has_subnormals = false;
    for (size_t tile = 0; tile < array->layout.tile_count; tile++)
        FM_TRY(fm_texture_clear(array->device, &array->tiles[tile]));
    return FM_OK;
}

fm_status fm_array_create(fm_device *device, fm_array **array, const fm_array_desc *desc)
{
    FM_TRY(allocate(device, array, desc));
    fm_status status =
        desc->data.data || desc->data.bytes ? upload(*array, desc->data) : fm_array_clear(*array);
    if (status != FM_OK)
        fm_array_free(array);
    return status;
}

fm_status fm_array_create_like(const fm_array *model, fm_array **array)
{
    fm_array_desc desc = { .ndim = model->ndim, .type = model->type };
    memcpy(desc.shape, model->shape, sizeof desc.shape);
    return allocate(model->device, array, &desc);
}

void fm_array_free(fm_array **array)
{
    if (!*array)
        return;
    for (size_t tile = 0; (*array)->device && tile < (*array)->layout.tile_count; tile++)
        fm_texture_free((*array)->device, &(*array)->tiles[tile]);
    fm_untie(&(*array)->tie);
    free(*array);
    *array = NULL;
}

fm_status fm_array_new(fm_device *device, fm_array **array, const fm_array_desc *desc)
{
    fm_array_desc ours;
    if (!array)
        return FM_E_ARGUMENT;
    *array = NULL;
    FM_TRY(fm_device_enter(device));
    fm_status status = fm_read_desc(&device->error, &ours, sizeof ours, desc);
    if (status == FM_OK)
        status = fm_array_create(device, array, &ours);
    return fm_device_leave(device, status);
}

void fm_array_destroy(fm_array **array)
{
    if (!array || !*array)
        return;
    fm_device *device = (*array)->device;
    fm_status status = fm_enter_to_destroy(device, &(*array)->tie);
    if (status != FM_E_BUSY)
        fm_array_free(array);
    if (status == FM_OK)
        fm_device_leave(device, FM_OK);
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
