#include "core/array.h"

#include <stdlib.h>

int fm_tile_side(const fm_device *device)
{
    enum {
        LARGEST = 8192
    }; /* drivers refuse single textures much past 1 GiB */
    return fm_power_of_two_within(FM_MIN(device->caps.max_texture, LARGEST));
}

fm_place fm_array_locate(const fm_array *array, size_t row, size_t column)
{
    size_t side = (size_t)fm_tile_side(array->device);
    return (fm_place){ &array->tiles[row / side * array->tiles_across + column / side],
                       (int)(column % side), (int)(row % side) };
}

/* Where a tile starts among the array's elements. */
static size_t first_element(const fm_array *array, size_t tile)
{
    size_t side = (size_t)fm_tile_side(array->device);
    return (tile / array->tiles_across * array->columns + tile % array->tiles_across) * side;
}

static fm_status lay_out(fm_device *device, const fm_array_desc *desc, fm_array *layout)
{
    if (desc->ndim < 1 || desc->ndim > 3)
        return FM_FAIL(&device->error, FM_E_ARGUMENT, "an array has 1 to 3 axes, not %d",
                       desc->ndim);
    *layout = (fm_array){ .device = device, .ndim = desc->ndim, .count = 1 };
    double bytes = sizeof(float);
    for (int axis = 0; axis < desc->ndim; axis++) {
        layout->shape[axis] = desc->shape[axis];
        layout->count *= desc->shape[axis];
        bytes *= (double)desc->shape[axis];
    }
    if (bytes / (1 << 20) > device->caps.memory_mb || bytes > (double)(SIZE_MAX / 2))
        return FM_FAIL(&device->error, FM_E_DEVICE_MEMORY,
                       "an array of %.0f MiB is more than the %d MiB that %s has for textures",
                       bytes / (1 << 20), device->caps.memory_mb, device->name);
    if (layout->count == 0)
        return FM_OK;

    size_t side = (size_t)fm_tile_side(device);
    layout->columns = desc->ndim == 1 ? FM_MIN(layout->count, side) : desc->shape[desc->ndim - 1];
    layout->rows = FM_DIVIDE_UP(layout->count, layout->columns);
    layout->tiles_across = FM_DIVIDE_UP(layout->columns, side);
    layout->tile_count = FM_DIVIDE_UP(layout->rows, side) * layout->tiles_across;
    return FM_OK;
}

static fm_status allocate_tiles(fm_array *array)
{
    size_t side = (size_t)fm_tile_side(array->device);
    for (size_t tile = 0; tile < array->tile_count; tile++) {
        size_t first = first_element(array, tile);
        FM_TRY(fm_texture_new(array->device, &array->tiles[tile],
                              (int)FM_MIN(side, array->columns - first % array->columns),
                              (int)FM_MIN(side, array->rows - first / array->columns), 1));
    }
    return FM_OK;
}

static fm_status check_span(const fm_array *array, fm_span data)
{
    if (data.bytes != array->count * sizeof(float) || (data.bytes && !data.data))
        return FM_FAIL(&array->device->error, FM_E_ARGUMENT,
                       "the array's %zu floats take %zu bytes, but the span has %zu", array->count,
                       array->count * sizeof(float), data.data ? data.bytes : 0);
    return FM_OK;
}

typedef enum direction {
    TO_DEVICE,
    TO_HOST
} direction;

static fm_status move_area(const fm_array *array, size_t tile, fm_rect area, float *values,
                           direction way)
{
    if (area.width == 0 || area.height == 0)
        return FM_OK;
    const fm_texture *texture = &array->tiles[tile];
    values += first_element(array, tile) + (size_t)area.y * array->columns;
    return way == TO_HOST ? fm_texture_read(array->device, texture, area, values, array->columns)
                          : fm_texture_write(array->device, texture, area, values, array->columns);
}

static fm_status move(const fm_array *array, float *values, direction way)
{
    for (size_t tile = 0; tile < array->tile_count; tile++) {
        fm_rect full_rows = fm_whole(&array->tiles[tile]);
        fm_rect short_row = { 0 }; /* a 1-D array may end partway through its last */
        if (tile == array->tile_count - 1 && array->count % array->columns) {
            full_rows.height--;
            short_row = (fm_rect){ 0, full_rows.height, (int)(array->count % array->columns), 1 };
        }
        FM_TRY(move_area(array, tile, full_rows, values, way));
        FM_TRY(move_area(array, tile, short_row, values, way));
    }
    return FM_OK;
}

static fm_status upload(fm_array *array, fm_span data)
{
    float largest = 0;
    FM_TRY(check_span(array, data));
    FM_TRY(fm_check_range(array->device, data.data, array->count, &largest));
    array->largest = largest;
    return move(array, data.data, TO_DEVICE);
}

fm_status fm_array_find_largest(const fm_array *array, float *largest)
{
    float *values = malloc(array->count * sizeof *values);
    if (!values)
        return FM_FAIL(&array->device->error, FM_E_HOST_MEMORY, "out of memory");
    *largest = 0;
    fm_status status = move(array, values, TO_HOST);
    if (status == FM_OK)
        status = fm_check_range(array->device, values, array->count, largest);
    free(values);
    return status;
}

fm_status fm_array_clear(fm_array *array)
{
    array->largest = 0;
    for (size_t tile = 0; tile < array->tile_count; tile++)
        FM_TRY(fm_texture_clear(array->device, &array->tiles[tile]));
    return FM_OK;
}

fm_status fm_array_create(fm_device *device, fm_array **array, const fm_array_desc *desc)
{
    fm_array layout;
    *array = NULL;
    FM_TRY(lay_out(device, desc, &layout));
    fm_array *made = calloc(1, sizeof layout + layout.tile_count * sizeof(fm_texture));
    if (!made)
        return FM_FAIL(&device->error, FM_E_HOST_MEMORY, "out of memory");
    *made = layout;
    made->link = &device->arrays;
    made->next = device->arrays;
    if (made->next)
        made->next->link = &made->next;
    device->arrays = made;

    fm_status status = allocate_tiles(made);
    if (status == FM_OK)
        status =
            desc->data.data || desc->data.bytes ? upload(made, desc->data) : fm_array_clear(made);
    if (status != FM_OK)
        fm_array_free(&made);
    *array = made;
    return status;
}

static void unlink_and_free(fm_array **array)
{
    if ((*array)->device) {
        *(*array)->link = (*array)->next;
        if ((*array)->next)
            (*array)->next->link = (*array)->link;
    }
    free(*array);
    *array = NULL;
}

void fm_array_free(fm_array **array)
{
    if (!*array)
        return;
    for (size_t tile = 0; tile < (*array)->tile_count; tile++)
        fm_texture_free((*array)->device, &(*array)->tiles[tile]);
    unlink_and_free(array);
}

void fm_arrays_orphan(fm_device *device)
{
    for (fm_array *array = device->arrays; array; array = array->next)
        array->device = NULL;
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
    fm_status status = fm_device_enter(device);
    if (status == FM_OK) {
        fm_array_free(array);
        fm_device_leave(device, FM_OK);
    } else if (status != FM_E_BUSY) {
        unlink_and_free(array); /* its textures go, or went, with the context */
    }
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
                           status == FM_OK ? move(array, data.data, TO_HOST) : status);
}
