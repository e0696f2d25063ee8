/* The public calls. */
#include "jobs/pic/pic.h"

#include "array/array.h"
#include "device/copy.h"

static fm_status make(fm_device *device, fm_pic **pic, const fm_pic_desc *theirs)
{
    fm_pic_desc desc;
    FM_TRY(fm_read_desc(&desc, sizeof desc, theirs));
    if (fm_pic_dimensions(&desc) == 1) {
        desc.cells[1] = 1;
        desc.box[1] = 1;
    }
    FM_TRY(fm_pic_check(&desc));
    FM_TRY(fm_choose_variant(device, &fm_pic_job, 0, 0, &(int){ 0 }));
    return fm_pic_create(device, pic, &desc);
}

fm_status fm_pic_new(fm_device *device, fm_pic **pic, const fm_pic_desc *desc)
{
    if (!pic)
        return FM_E_ARGUMENT;
    *pic = NULL;
    FM_TRY(fm_device_enter(device));
    fm_status status = make(device, pic, desc);
    if (status != FM_OK)
        fm_pic_free(pic);
    return fm_device_leave(device, status);
}

static void release(void *pic)
{
    fm_pic_free(pic);
}

void fm_pic_destroy(fm_pic **pic)
{
    if (pic && *pic)
        fm_destroy(&(*pic)->tie, release, pic);
}

static fm_status enter(const fm_pic *pic)
{
    return fm_device_enter(pic ? pic->device : NULL);
}

fm_status fm_pic_step(fm_pic *pic, int64_t steps)
{
    FM_TRY(enter(pic));
    return fm_device_leave(pic->device,
                           steps >= 0 ? fm_pic_advance(pic, steps)
                                      : FM_FAIL(FM_E_ARGUMENT, "the steps cannot be negative"));
}

int64_t fm_pic_steps_done(const fm_pic *pic)
{
    return pic ? pic->steps : 0;
}

fm_status fm_pic_get_totals(fm_pic *pic, fm_pic_totals *totals)
{
    fm_pic_totals ours;
    FM_TRY(enter(pic));
    fm_status status = fm_pic_measure(pic, &ours);
    return fm_device_leave(pic->device, status == FM_OK ? fm_write_info(totals, &ours) : status);
}

static size_t cell_count(const fm_pic *pic)
{
    return (size_t)pic->desc.cells[0] * (size_t)pic->desc.cells[1];
}

static fm_status read_grids(fm_pic *pic, fm_span field, fm_span charge)
{
    size_t bytes = cell_count(pic) * sizeof(float), axes = (size_t)fm_pic_dimensions(&pic->desc);
    if (field.bytes != (field.data ? axes * bytes : 0) || charge.bytes != (charge.data ? bytes : 0))
        return FM_FAIL(FM_E_ARGUMENT,
                       "the field takes %zu bytes and the charge %zu, not %zu and %zu",
                       axes * bytes, bytes, field.bytes, charge.bytes);
    FM_TRY(fm_pic_find_field(pic));
    for (size_t axis = 0; field.data && axis < axes; axis++)
        FM_TRY(fm_pic_read_channel(pic, &pic->field.cells, (int)axis, 0,
                                   (float *)field.data + axis * cell_count(pic)));
    return charge.data ? fm_pic_read_channel(pic, &pic->charge.sums, 0, 0, charge.data) : FM_OK;
}

fm_status fm_pic_read(fm_pic *pic, fm_span field, fm_span charge)
{
    FM_TRY(enter(pic));
    return fm_device_leave(pic->device, read_grids(pic, field, charge));
}

static fm_status copy_grids(fm_pic *pic, fm_array *field, fm_array *charge)
{
    const size_t shape[] = { 2, (size_t)pic->desc.cells[1], (size_t)pic->desc.cells[0] };
    int axes = fm_pic_dimensions(&pic->desc);
    FM_TRY(fm_array_expect(pic->device, field, "field", axes == 2 ? 3 : 1,
                           axes == 2 ? shape : shape + 2));
    FM_TRY(fm_array_expect(pic->device, charge, "charge", axes, shape + 3 - axes));
    FM_TRY(fm_pic_find_field(pic));
    for (int axis = 0; field && axis < axes; axis++)
        FM_TRY(fm_grid_copy(pic->device,
                            &(fm_copy){ FM_COPY_CHANNELS, &pic->field.cells, &field->grid, axis,
                                        .first_cell = (size_t)axis * cell_count(pic),
                                        .channel_count = 1, .scale = 1 }));
    return charge ? fm_grid_copy(pic->device,
                                 &(fm_copy){ FM_COPY_CHANNELS, &pic->charge.sums, &charge->grid,
                                             .channel_count = 1, .scale = 1 })
                  : FM_OK;
}

fm_status fm_pic_to_arrays(fm_pic *pic, fm_array *field, fm_array *charge)
{
    FM_TRY(enter(pic));
    return fm_device_leave(pic->device, copy_grids(pic, field, charge));
}

fm_status fm_pic_move_state(fm_pic *pic, int64_t steps, const fm_state_stream *stream)
{
    FM_TRY(enter(pic));
    fm_status status = FM_OK;
    pic->steps = steps;
    pic->knows_field &= !stream->loads;
    for (int i = 0; i < fm_species_count(&pic->desc) && status == FM_OK; i++)
        status = fm_particles_move(pic->device, &pic->desc.species[i], &pic->particles[i], stream);
    return fm_device_leave(pic->device, status);
}
