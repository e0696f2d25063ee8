/* Terms that lie on the device, and their way there and back. */
#include <math.h>
#include <string.h>

#include "array/tensor/term.h"
#include "device/copy.h"

const char *fm_name_of_type(fm_type type)
{
    return type == FM_BOOL ? "bool" : type == FM_COMPLEX64 ? "complex64" : fm_type_names[type];
}

fm_shape fm_shape_of_array(const fm_array *array)
{
    fm_shape shape = { array->ndim };
    for (int axis = 0; axis < array->ndim; axis++)
        shape.size[axis] = (int64_t)array->shape[axis];
    return shape;
}

static fm_type stored_type(const fm_workshop *shop, fm_type type)
{
    return type == FM_BOOL || !shop->has_integers ? FM_FLOAT32 : type;
}

static fm_array_desc describe(fm_workshop *shop, fm_type type, const fm_shape *storage)
{
    fm_array_desc desc = { .ndim = storage->ndim, .type = stored_type(shop, type) };
    fm_must(shop, fm_check_room(shop->device, 4 * (double)fm_count_of(storage)));
    for (int axis = 0; axis < storage->ndim; axis++)
        desc.shape[axis] = (size_t)storage->size[axis];
    fm_must(shop, fm_device_wake(shop->device));
    return desc;
}

fm_term *fm_new_stored(fm_workshop *shop, fm_type type, const fm_shape *shape)
{
    fm_term *term = fm_new_term(shop, FM_TERM_STORED, type, shape);
    term->buffer = calloc(1, sizeof *term->buffer);
    if (!term->buffer)
        fm_escape(shop, FM_OUT_OF_MEMORY());
    term->buffer->users = 1;
    return term;
}

fm_term *fm_allocated(fm_workshop *shop, fm_type type, const fm_shape *storage, int lanes)
{
    fm_term *term = fm_new_stored(shop, type, storage);
    const fm_array_desc desc = describe(shop, type, storage);
    fm_must(shop, fm_array_allocate(shop->device, &term->buffer->array, &desc, lanes));
    fm_must(shop, fm_array_prepare_target(term->buffer->array, lanes));
    return term;
}

static float *as_floats(fm_workshop *shop, fm_type type, const void *values, size_t count,
                        size_t stride)
{
    float *floats = fm_scratch(shop, count * sizeof *floats);
    for (size_t i = 0; i < count && type == FM_FLOAT32; i++)
        floats[i] = ((const float *)values)[i * stride];
    for (size_t i = 0; i < count && type == FM_BOOL; i++)
        floats[i] = (float)(((const uint8_t *)values)[i] != 0);
    for (size_t i = 0; i < count && (type == FM_INT32 || type == FM_UINT32); i++) {
        double whole = type == FM_INT32 ? (double)((const int32_t *)values)[i]
                                        : (double)((const uint32_t *)values)[i];
        if (fabs(whole) > shop->exact_range)
            fm_filled(shop, type, &(fm_shape){ 0 }, whole); /* which refuses it */
        floats[i] = (float)whole;
    }
    return floats;
}

fm_term *fm_uploaded(fm_workshop *shop, fm_type type, const fm_shape *shape, const void *values,
                     size_t stride)
{
    const fm_shape storage = fm_storable(*shape);
    fm_array_desc desc = describe(shop, type, &storage);
    size_t count = (size_t)fm_count_of(shape);
    if (count == 0)
        return fm_filled(shop, type, shape, 0);
    if (desc.type != type || stride > 1)
        values = as_floats(shop, type, values, count, stride);
    desc.data = fm_span_of(values, 4 * count);
    fm_term *term = fm_new_stored(shop, type, shape);
    fm_must(shop, fm_array_create(shop->device, &term->buffer->array, &desc));
    return term;
}

void fm_download(fm_term *term, void *values, size_t stride)
{
    fm_workshop *shop = term->shop;
    if (fm_count_of(&term->shape) == 0)
        return;
    fm_raise_fault(fm_stored(term));
    const fm_array *array = term->buffer->array;
    size_t count = array->layout.count;
    float *floats = array->type == term->type && stride == 1 ? values : fm_scratch(shop, 4 * count);
    fm_must(shop, fm_device_wake(shop->device));
    fm_must(shop, fm_array_download(array, floats));
    for (size_t i = 0; i < count && floats != values; i++) {
        if (term->type == FM_FLOAT32)
            ((float *)values)[i * stride] = floats[i];
        else if (term->type == FM_BOOL)
            ((uint8_t *)values)[i] = floats[i] != 0;
        else
            ((int32_t *)values)[i] = (int32_t)floats[i];
    }
}

double fm_number_in(fm_term *single)
{
    union {
        float real;
        int32_t integer;
        uint32_t word;
        uint8_t truth;
    } number = { 0 };
    fm_download(single, &number, 1);
    return single->type == FM_FLOAT32 ? (double)number.real
           : single->type == FM_INT32 ? (double)number.integer
           : single->type == FM_BOOL  ? (double)number.truth
                                      : (double)number.word;
}

fm_term *fm_laid_out(fm_term *stored, const fm_shape *storage)
{
    fm_workshop *shop = stored->shop;
    const fm_array *source = stored->buffer->array;
    fm_term *copy = fm_allocated(shop, stored->type, storage, 1);
    copy->shape = stored->shape;
    fm_inherit_fault(copy, stored->buffer);
    fm_must(shop, fm_array_flatten(source));
    fm_must(shop, fm_grid_copy(shop->device, &(fm_copy){ FM_COPY_CHANNELS, &source->grid,
                                                         &copy->buffer->array->grid,
                                                         .channel_count = 1, .scale = 1 }));
    return copy;
}

void fm_note_fault_in(fm_term *stored, fm_status status, const fm_message *why)
{
    fm_buffer *buffer = stored->buffer;
    if (buffer->why)
        return;
    buffer->why = malloc(sizeof *buffer->why);
    if (!buffer->why)
        fm_escape(stored->shop, FM_OUT_OF_MEMORY());
    buffer->fault = status;
    *buffer->why = *why;
}

bool fm_inherit_fault(fm_term *stored, const fm_buffer *source)
{
    if (source->why)
        fm_note_fault_in(stored, source->fault, source->why);
    return source->why != NULL;
}

void fm_raise_fault(fm_term *stored)
{
    if (stored->buffer->why)
        FM_REFUSE(stored->shop, stored->buffer->fault, "%s", stored->buffer->why->text);
}
