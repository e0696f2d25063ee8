#include "sim/nbody/nbody.h"

#include <stdlib.h>
#include <string.h>

static fm_status compile_advance(fm_device *device, bool extended, fm_program **program)
{
    return fm_program_get(device, "nbody/advance.glsl",
                          (fm_define[]){ { "EXTENDED", extended }, { "FM_NUMBERS", 3 }, { 0 } },
                          program);
}

fm_status fm_nbody_compile(fm_device *device, int variant)
{
    fm_program *program;
    FM_TRY(fm_gravity_compile(device, variant, false, &program));
    FM_TRY(fm_gravity_compile(device, variant, true, &program));
    FM_TRY(fm_layer_sum_compile(device, variant == FM_NBODY_EXTENDED, &program));
    return compile_advance(device, variant == FM_NBODY_EXTENDED, &program);
}

static size_t texel_count(const fm_nbody *nbody)
{
    return (size_t)nbody->gravity.width * (size_t)nbody->gravity.rows;
}

static float *plane_of(const fm_nbody *nbody, int plane)
{
    return nbody->texels[(size_t)plane * texel_count(nbody)];
}

static fm_status download(fm_nbody *nbody, const fm_texture *planes)
{
    for (int i = 0; i < fm_planes(nbody->desc.extended); i++)
        FM_TRY(fm_texture_read(nbody->device, &planes[i], fm_whole(planes), plane_of(nbody, i),
                               (size_t)planes->width));
    return FM_OK;
}

static double downloaded(const fm_nbody *nbody, size_t body, int channel)
{
    size_t at = 4 * body + (size_t)channel;
    return (double)plane_of(nbody, 0)[at] +
           (nbody->desc.extended ? (double)plane_of(nbody, 1)[at] : 0);
}

/* To both copies, since a step leaves alone the masses, and the massless bodies in the padding. */
static fm_status upload(fm_nbody *nbody, fm_texture copies[2][2])
{
    size_t count = nbody->desc.count;
    for (int i = 0; i < fm_planes(nbody->desc.extended); i++) {
        memset(plane_of(nbody, i) + 4 * count, 0,
               (texel_count(nbody) - count) * sizeof *nbody->texels);
        for (int copy = 0; copy < 2; copy++)
            FM_TRY(fm_texture_write(nbody->device, &copies[copy][i], fm_whole(*copies),
                                    plane_of(nbody, i), (size_t)nbody->gravity.width));
    }
    return FM_OK;
}

static fm_status upload_start(fm_nbody *nbody, bool velocities)
{
    for (size_t i = 0; i < nbody->desc.count; i++) {
        fm_body body = fm_body_on_device(&nbody->desc, &nbody->units, i);
        for (size_t channel = 0; channel < 4; channel++) {
            const double *vector = velocities ? body.velocity : body.position;
            fm_pair pair = fm_pair_of(channel < 3 ? vector[channel] : velocities ? 0 : body.mass);
            plane_of(nbody, 0)[4 * i + channel] = pair.high;
            if (nbody->desc.extended)
                plane_of(nbody, 1)[4 * i + channel] = pair.low;
        }
    }
    return upload(nbody, velocities ? nbody->velocities : nbody->positions);
}

enum {
    TEXTURE_SETS = 6
};

static fm_texture *texture_set(fm_nbody *nbody, int index)
{
    return (fm_texture *[TEXTURE_SETS]){ nbody->positions[0],  nbody->positions[1],
                                         nbody->velocities[0], nbody->velocities[1],
                                         nbody->accelerations, nbody->potentials }[index];
}

fm_status fm_nbody_start(fm_nbody *nbody, fm_device *device, const fm_nbody_desc *desc, int variant)
{
    *nbody = (fm_nbody){ device, *desc };
    FM_TRY(fm_nbody_find_units(desc, device->caps.max_exponent, &nbody->units, &device->error));
    FM_TRY(fm_gravity_start(&nbody->gravity, device, variant, desc->count,
                            desc->softening / nbody->units.length));
    for (int i = 0; i < TEXTURE_SETS; i++)
        FM_TRY(fm_planes_new(device, texture_set(nbody, i), desc->extended, nbody->gravity.width,
                             nbody->gravity.rows));
    nbody->texels =
        calloc((size_t)fm_planes(desc->extended) * texel_count(nbody), sizeof *nbody->texels);
    nbody->now = calloc(desc->count, sizeof *nbody->now);
    if (!nbody->texels || !nbody->now)
        return FM_OUT_OF_MEMORY(&device->error);
    memcpy(nbody->now, desc->bodies, desc->count * sizeof *nbody->now);
    FM_TRY(upload_start(nbody, false));
    return upload_start(nbody, true);
}

void fm_nbody_free(fm_nbody *nbody)
{
    for (int i = 0; i < TEXTURE_SETS; i++)
        fm_planes_free(nbody->device, texture_set(nbody, i), true);
    fm_gravity_free(&nbody->gravity);
    free(nbody->texels);
    free(nbody->now);
}

static fm_status sum_pairs(fm_nbody *nbody, bool potential)
{
    if (!potential && nbody->knows_accelerations)
        return FM_OK;
    fm_progress_start(nbody->device, potential ? "energy" : "step", 1);
    fm_status status = fm_gravity_sum(&nbody->gravity, nbody->positions[nbody->current], potential,
                                      potential ? nbody->potentials : nbody->accelerations);
    fm_progress_start(nbody->device, NULL, 0);
    nbody->knows_accelerations |= !potential && status == FM_OK;
    return status;
}

static fm_status advance_by(fm_nbody *nbody, fm_texture copies[2][2], const fm_texture *rate,
                            double time)
{
    fm_pair pair = fm_pair_of(time / nbody->units.time);
    int width = nbody->gravity.width, whole_rows = (int)nbody->desc.count / width;
    const fm_rect areas[] = { { 0, 0, width, whole_rows },
                              { 0, whole_rows, (int)nbody->desc.count % width, 1 } };
    fm_pass pass = { .inputs = { { "before", copies[nbody->current] }, { "rate", rate } },
                     .uniforms = { { "time", { pair.high, pair.low } },
                                   fm_fair_rounding(nbody->device, nbody->steps) },
                     .targets = copies[!nbody->current],
                     .target_count = fm_planes(nbody->desc.extended),
                     .area = fm_whole(rate),
                     .cost = 6 * FM_FETCH_COST };
    FM_TRY(compile_advance(nbody->device, nbody->desc.extended, &pass.program));
    return fm_pass_run_over(nbody->device, &pass, areas, areas[1].width ? 2 : 1);
}

fm_status fm_nbody_advance(fm_nbody *nbody, int64_t steps)
{
    for (double dt = nbody->desc.dt; steps > 0; steps--) {
        FM_TRY(sum_pairs(nbody, false));
        FM_TRY(
            advance_by(nbody, nbody->velocities, nbody->accelerations, nbody->steps ? dt : dt / 2));
        FM_TRY(advance_by(nbody, nbody->positions, nbody->velocities[!nbody->current], dt));
        nbody->current ^= 1;
        nbody->knows_accelerations = false;
        nbody->steps++;
    }
    return FM_OK;
}

fm_status fm_nbody_read_positions(fm_nbody *nbody)
{
    const fm_body *centre = &nbody->units.centre;
    double time = (double)nbody->steps * nbody->desc.dt;
    FM_TRY(download(nbody, nbody->positions[nbody->current]));
    for (size_t i = 0; i < nbody->desc.count; i++)
        for (int axis = 0; axis < 3; axis++)
            nbody->now[i].position[axis] = centre->position[axis] + centre->velocity[axis] * time +
                                           downloaded(nbody, i, axis) * nbody->units.length;
    return FM_OK;
}

fm_status fm_nbody_measure(fm_nbody *nbody, fm_energy *energy)
{
    double speed = nbody->units.length / nbody->units.time;
    double lag = nbody->steps ? nbody->desc.dt / nbody->units.time / 2 : 0;
    FM_TRY(sum_pairs(nbody, false));
    FM_TRY(sum_pairs(nbody, true));
    FM_TRY(fm_nbody_read_positions(nbody));
    FM_TRY(download(nbody, nbody->velocities[nbody->current]));
    for (size_t i = 0; i < nbody->desc.count; i++)
        for (int axis = 0; axis < 3; axis++)
            nbody->now[i].velocity[axis] =
                nbody->units.centre.velocity[axis] + downloaded(nbody, i, axis) * speed;

    *energy = (fm_energy){ 0 };
    FM_TRY(download(nbody, nbody->accelerations));
    for (size_t i = 0; i < nbody->desc.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double v = nbody->now[i].velocity[axis] += downloaded(nbody, i, axis) * lag * speed;
            energy->kinetic += nbody->now[i].mass * v * v / 2;
        }
    }
    FM_TRY(download(nbody, nbody->potentials));
    for (size_t i = 0; i < nbody->desc.count; i++)
        energy->potential -= nbody->now[i].mass * downloaded(nbody, i, 0) * speed * speed / 2;
    return FM_OK;
}

int64_t fm_nbody_state_size(const fm_nbody_desc *desc)
{
    return (int64_t)desc->count * 8 * fm_planes(desc->extended);
}

static fm_status move(fm_nbody *nbody, fm_texture copies[2][2], const fm_state_stream *stream)
{
    if (!stream->loads)
        FM_TRY(download(nbody, copies[nbody->current]));
    for (int i = 0; i < fm_planes(nbody->desc.extended); i++)
        FM_TRY(stream->move(stream->user, plane_of(nbody, i), 4 * nbody->desc.count));
    return stream->loads ? upload(nbody, copies) : FM_OK;
}

fm_status fm_nbody_move_state(fm_nbody *nbody, const fm_state_stream *stream)
{
    nbody->knows_accelerations &= !stream->loads;
    FM_TRY(move(nbody, nbody->positions, stream));
    return move(nbody, nbody->velocities, stream);
}
