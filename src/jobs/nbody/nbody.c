/* The public calls. */
#include <string.h>

#include "array/array.h"
#include "device/copy.h"
#include "jobs/nbody/job.h"

static fm_status make(fm_device *device, fm_nbody **nbody, const fm_nbody_desc *theirs)
{
    fm_nbody_desc desc;
    fm_system system;
    int variant;
    FM_TRY(fm_read_desc(&desc, sizeof desc, theirs));
    FM_TRY(fm_nbody_check(&desc, (size_t[2]){ 0 }));
    FM_TRY(fm_system_of(&desc, &system));
    FM_TRY(fm_nbody_choose(device, system.extended, system.count, desc.expected_steps, &variant));
    FM_TRY(fm_nbody_create(device, nbody, &system, variant));
    return fm_nbody_set_out(*nbody, &desc);
}

fm_status fm_nbody_new(fm_device *device, fm_nbody **nbody, const fm_nbody_desc *desc)
{
    if (!nbody)
        return FM_E_ARGUMENT;
    *nbody = NULL;
    FM_TRY(fm_device_enter(device));
    fm_status status = make(device, nbody, desc);
    if (status != FM_OK)
        fm_nbody_free(nbody);
    return fm_device_leave(device, status);
}

static void release(void *nbody)
{
    fm_nbody_free(nbody);
}

void fm_nbody_destroy(fm_nbody **nbody)
{
    if (nbody && *nbody)
        fm_destroy(&(*nbody)->tie, release, nbody);
}

static fm_status enter(const fm_nbody *nbody)
{
    return fm_device_enter(nbody ? nbody->device : NULL);
}

fm_status fm_nbody_step(fm_nbody *nbody, int64_t steps)
{
    FM_TRY(enter(nbody));
    return fm_device_leave(nbody->device,
                           steps >= 0 ? fm_nbody_advance(nbody, steps)
                                      : FM_FAIL(FM_E_ARGUMENT, "the steps cannot be negative"));
}

fm_status fm_nbody_get_info(const fm_nbody *nbody, fm_nbody_info *info)
{
    if (!nbody)
        return FM_E_ARGUMENT;
    return fm_write_info(info, &(fm_nbody_info){ sizeof *info,
                                                 nbody->pace.steps,
                                                 fm_nbody_time(nbody),
                                                 nbody->pace.is_extended ? FM_PRECISION_EXTENDED
                                                                         : FM_PRECISION_SINGLE,
                                                 { nbody->closest[0], nbody->closest[1] } });
}

static fm_status read_bodies(fm_nbody *nbody, fm_span bodies)
{
    size_t bytes = nbody->desc.count * sizeof(fm_body);
    if (!bodies.data || bodies.bytes != bytes)
        return FM_FAIL(FM_E_ARGUMENT, "the bodies take %zu bytes, not %zu", bytes, bodies.bytes);
    FM_TRY(fm_nbody_finish_short_step(nbody));
    FM_TRY(fm_nbody_read_all(nbody));
    memcpy(bodies.data, nbody->now, bytes);
    return FM_OK;
}

fm_status fm_nbody_read(fm_nbody *nbody, fm_span bodies)
{
    FM_TRY(enter(nbody));
    return fm_device_leave(nbody->device, read_bodies(nbody, bodies));
}

static fm_status copy_to_arrays(fm_nbody *nbody, fm_array *const arrays[2])
{
    const size_t shape[] = { nbody->desc.count, 3 };
    const fm_nbody_units *units = &nbody->units;
    FM_TRY(fm_array_expect(nbody->device, arrays[0], "positions", 2, shape));
    FM_TRY(fm_array_expect(nbody->device, arrays[1], "velocities", 2, shape));
    FM_TRY(fm_nbody_finish_short_step(nbody));
    if (arrays[1])
        FM_TRY(fm_nbody_catch_up(nbody));
    for (int i = 0; i < 2; i++) {
        if (!arrays[i])
            continue;
        fm_copy copy = { FM_COPY_CHANNELS,
                         i ? &nbody->velocities[!nbody->current]
                           : &nbody->positions[nbody->current],
                         &arrays[i]->grid, .channel_count = 3,
                         .scale = units->length / (i ? units->time : 1) };
        for (int axis = 0; axis < 3; axis++)
            copy.offsets[axis] = i ? units->centre.velocity[axis]
                                   : units->centre.position[axis] +
                                         units->centre.velocity[axis] * fm_nbody_time(nbody);
        FM_TRY(fm_grid_copy(nbody->device, &copy));
    }
    return FM_OK;
}

fm_status fm_nbody_to_arrays(fm_nbody *nbody, fm_array *positions, fm_array *velocities)
{
    FM_TRY(enter(nbody));
    return fm_device_leave(nbody->device,
                           copy_to_arrays(nbody, (fm_array *[]){ positions, velocities }));
}

fm_status fm_nbody_energy(fm_nbody *nbody, double *kinetic, double *potential)
{
    FM_TRY(kinetic && potential ? enter(nbody) : FM_E_ARGUMENT);
    fm_status status = fm_nbody_finish_short_step(nbody);
    return fm_device_leave(nbody->device,
                           status == FM_OK ? fm_nbody_measure(nbody, kinetic, potential) : status);
}

fm_nbody_pace fm_nbody_get_pace(const fm_nbody *nbody)
{
    return nbody->pace;
}

static fm_status take_on_pace(fm_nbody *nbody, const fm_nbody_pace *pace)
{
    int variant;
    if (pace->is_extended != nbody->pace.is_extended) {
        FM_TRY(fm_nbody_choose(nbody->device, pace->is_extended, nbody->desc.count, 0, &variant));
        FM_TRY(fm_nbody_change_variant(nbody, variant));
        nbody->may_extend = !pace->is_extended;
    }
    nbody->pace = *pace;
    return FM_OK;
}

fm_status fm_nbody_move_state(fm_nbody *nbody, const fm_nbody_pace *pace,
                              const fm_state_stream *stream)
{
    FM_TRY(enter(nbody));
    fm_status status = stream->loads ? take_on_pace(nbody, pace) : FM_OK;
    return fm_device_leave(nbody->device,
                           status == FM_OK ? fm_nbody_move_numbers(nbody, stream) : status);
}

const char *fm_nbody_variant_name(const fm_nbody *nbody)
{
    return fm_nbody_variants[nbody->gravity.variant].name;
}
