/* The bodies' numbers on the device, and the leapfrog. */
#include <string.h>

#include "jobs/nbody/nbody.h"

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

static float *plane_of(const fm_nbody *nbody, int plane)
{
    return nbody->texels[(size_t)plane * nbody->desc.count];
}

fm_status fm_nbody_download(fm_nbody *nbody, const fm_grid *grid)
{
    for (int i = 0; i < grid->desc.planes; i++)
        FM_TRY(fm_grid_read(nbody->device, grid, i, 0, nbody->desc.count, plane_of(nbody, i)));
    return FM_OK;
}

static double downloaded(const fm_nbody *nbody, size_t body, int channel)
{
    size_t at = 4 * body + (size_t)channel;
    return (double)plane_of(nbody, 0)[at] +
           (nbody->pace.is_extended ? (double)plane_of(nbody, 1)[at] : 0);
}

/* To both copies, since a leap leaves alone the masses, and the massless bodies in the padding. */
static fm_status upload(fm_nbody *nbody, const fm_grid copies[2])
{
    for (int i = 0; i < 2 * copies->desc.planes; i++)
        FM_TRY(fm_grid_write(nbody->device, &copies[i % 2], i / 2, 0, nbody->desc.count,
                             plane_of(nbody, i / 2)));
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
            plane_of(nbody, 1)[4 * i + channel] = pair.low;
        }
    }
    return upload(nbody, velocities ? nbody->velocities : nbody->positions);
}

enum {
    GRIDS = 6
};

static fm_grid *grid_of(fm_nbody *nbody, int index)
{
    return (fm_grid *[GRIDS]){ &nbody->positions[0],  &nbody->positions[1],  &nbody->velocities[0],
                               &nbody->velocities[1], &nbody->accelerations, &nbody->sums }[index];
}

static void free_textures(fm_nbody *nbody)
{
    for (int i = 0; i < GRIDS; i++)
        fm_grid_free(nbody->device, grid_of(nbody, i));
    if (nbody->device) {
        fm_gravity_free(&nbody->gravity);
        fm_gravity_free(&nbody->survey);
    }
    nbody->survey.device = NULL;
}

static fm_status make_textures(fm_nbody *nbody, int variant)
{
    free_textures(nbody);
    nbody->pace.is_extended = variant == FM_NBODY_EXTENDED;
    nbody->knows_accelerations = false;
    FM_TRY(fm_gravity_start(&nbody->gravity, nbody->device, variant, nbody->desc.count,
                            nbody->desc.softening / nbody->units.length));
    for (int i = 0; i < GRIDS; i++) {
        FM_TRY(fm_gravity_new_grid(&nbody->gravity, nbody->pace.is_extended, grid_of(nbody, i)));
        FM_TRY(fm_grid_clear(nbody->device, grid_of(nbody, i)));
    }
    return FM_OK;
}

fm_status fm_nbody_change_variant(fm_nbody *nbody, int variant)
{
    size_t count = nbody->desc.count;
    if (nbody->pace.leaps == 0) {
        FM_TRY(make_textures(nbody, variant));
        FM_TRY(upload_start(nbody, false));
        return upload_start(nbody, true);
    }
    /* The second plane of `texels` holds the velocities meanwhile. The low parts start as zeros. */
    FM_TRY(fm_grid_read(nbody->device, &nbody->positions[nbody->current], 0, 0, count,
                        plane_of(nbody, 0)));
    FM_TRY(fm_grid_read(nbody->device, &nbody->velocities[nbody->current], 0, 0, count,
                        plane_of(nbody, 1)));
    FM_TRY(make_textures(nbody, variant));
    for (int i = 0; i < 4; i++)
        FM_TRY(
            fm_grid_write(nbody->device, grid_of(nbody, i), 0, 0, count, plane_of(nbody, i / 2)));
    return FM_OK;
}

fm_status fm_nbody_create(fm_device *device, fm_nbody **nbody, const fm_system *desc, int variant)
{
    fm_nbody *made = *nbody = malloc(sizeof *made);
    if (!made)
        return FM_OUT_OF_MEMORY();
    *made = (fm_nbody){ .desc = *desc,
                        .now = calloc(desc->count, sizeof *made->now),
                        .pace = fm_steady_pace(0, false),
                        .is_fixed = true,
                        .texels = calloc(2 * desc->count, sizeof *made->texels) };
    fm_tie_to(device, &made->tie, &made->device);
    if (!made->now || !made->texels)
        return FM_OUT_OF_MEMORY();
    made->desc.bodies = memcpy(made->now, desc->bodies, desc->count * sizeof *made->now);
    FM_TRY(fm_nbody_find_units(desc, device->caps.max_exponent, &made->units));
    return fm_nbody_change_variant(made, variant);
}

void fm_nbody_free(fm_nbody **nbody)
{
    if (!*nbody)
        return;
    free_textures(*nbody);
    fm_untie(&(*nbody)->tie);
    free((*nbody)->texels);
    free((*nbody)->now);
    free(*nbody);
    *nbody = NULL;
}

static fm_status sum_pairs(fm_nbody *nbody, bool potential)
{
    if (!potential && nbody->knows_accelerations)
        return FM_OK;
    fm_progress_start(nbody->device,
                      potential                ? "energy"
                      : nbody->pace.is_careful ? "short step"
                                               : "step",
                      1);
    fm_status status = fm_gravity_sum(
        &nbody->gravity,
        (fm_pair_sum){ &nbody->positions[nbody->current],
                       potential ? &nbody->sums : &nbody->accelerations, potential });
    fm_progress_start(nbody->device, NULL, 0);
    nbody->knows_accelerations |= !potential && status == FM_OK;
    return status;
}

/* From the current copy to the other. */
static fm_status advance_by(fm_nbody *nbody, const fm_grid copies[2], const fm_grid *rate,
                            double share)
{
    fm_pair time = fm_pair_of(share * nbody->desc.dt / nbody->units.time);
    fm_pass pass = { .uniforms = { { "time", { time.high, time.low } },
                                   fm_fair_chance(nbody->pace.leaps) },
                     .target_count = copies->desc.planes,
                     .cost = 6 * FM_FETCH_COST };
    FM_TRY(compile_advance(nbody->device, nbody->pace.is_extended, &pass.program));
    for (size_t i = 0; i < rate->tile_count; i++) {
        fm_tile tile = fm_grid_tile(&copies[!nbody->current], i);
        int width = tile.own.width;
        int count = (int)FM_MIN(nbody->desc.count - tile.cells[1].first * (size_t)width,
                                (size_t)(width * tile.own.height));
        const fm_rect areas[] = { { 0, 0, width, count / width },
                                  { 0, count / width, count % width, 1 } };
        pass.inputs[0] = (fm_input){ "before", fm_grid_tile(&copies[nbody->current], i).planes };
        pass.inputs[1] = (fm_input){ "rate", fm_grid_tile(rate, i).planes };
        pass.targets = tile.planes;
        pass.area = tile.own;
        FM_TRY(fm_pass_run_over(nbody->device, &pass, areas, areas[1].width ? 2 : 1));
    }
    return FM_OK;
}

fm_status fm_nbody_leap(fm_nbody *nbody, double share)
{
    FM_TRY(sum_pairs(nbody, false));
    FM_TRY(
        advance_by(nbody, nbody->velocities, &nbody->accelerations, nbody->pace.lag + share / 2));
    FM_TRY(advance_by(nbody, nbody->positions, &nbody->velocities[!nbody->current], share));
    nbody->current ^= 1;
    nbody->knows_accelerations = false;
    nbody->pace.lag = share / 2;
    nbody->pace.leaps++;
    return FM_OK;
}

fm_status fm_nbody_catch_up(fm_nbody *nbody)
{
    FM_TRY(sum_pairs(nbody, false));
    return advance_by(nbody, nbody->velocities, &nbody->accelerations, nbody->pace.lag);
}

double fm_nbody_time(const fm_nbody *nbody)
{
    return ((double)nbody->pace.steps + nbody->pace.done) * nbody->desc.dt;
}

fm_status fm_nbody_read_positions(fm_nbody *nbody)
{
    const fm_body *centre = &nbody->units.centre;
    double time = fm_nbody_time(nbody);
    FM_TRY(fm_nbody_download(nbody, &nbody->positions[nbody->current]));
    for (size_t i = 0; i < nbody->desc.count; i++)
        for (int axis = 0; axis < 3; axis++)
            nbody->now[i].position[axis] = centre->position[axis] + centre->velocity[axis] * time +
                                           downloaded(nbody, i, axis) * nbody->units.length;
    return FM_OK;
}

/* The host makes the kick that is owed, since it has the digits to spare. */
fm_status fm_nbody_read_all(fm_nbody *nbody)
{
    double speed = nbody->units.length / nbody->units.time,
           lag = nbody->pace.lag * nbody->desc.dt / nbody->units.time;
    FM_TRY(sum_pairs(nbody, false));
    FM_TRY(fm_nbody_read_positions(nbody));
    FM_TRY(fm_nbody_download(nbody, &nbody->velocities[nbody->current]));
    for (size_t i = 0; i < nbody->desc.count; i++)
        for (int axis = 0; axis < 3; axis++)
            nbody->now[i].velocity[axis] =
                nbody->units.centre.velocity[axis] + downloaded(nbody, i, axis) * speed;
    FM_TRY(fm_nbody_download(nbody, &nbody->accelerations));
    for (size_t i = 0; i < nbody->desc.count; i++)
        for (int axis = 0; axis < 3; axis++)
            nbody->now[i].velocity[axis] += downloaded(nbody, i, axis) * lag * speed;
    return FM_OK;
}

fm_status fm_nbody_measure(fm_nbody *nbody, double *kinetic, double *potential)
{
    double speed = nbody->units.length / nbody->units.time;
    FM_TRY(sum_pairs(nbody, true));
    FM_TRY(fm_nbody_read_all(nbody));
    FM_TRY(fm_nbody_download(nbody, &nbody->sums));
    *kinetic = *potential = 0;
    for (size_t i = 0; i < nbody->desc.count; i++) {
        const fm_body *body = &nbody->now[i];
        for (int axis = 0; axis < 3; axis++)
            *kinetic += body->mass * body->velocity[axis] * body->velocity[axis] / 2;
        *potential -= body->mass * downloaded(nbody, i, 0) * speed * speed / 2;
    }
    return FM_OK;
}

fm_status fm_nbody_move_numbers(fm_nbody *nbody, const fm_state_stream *stream)
{
    nbody->knows_accelerations &= !stream->loads;
    for (int list = 0; list < 2; list++) {
        const fm_grid *copies = list ? nbody->velocities : nbody->positions;
        if (!stream->loads)
            FM_TRY(fm_nbody_download(nbody, &copies[nbody->current]));
        FM_TRY(stream->move(stream->user, plane_of(nbody, 0),
                            4 * nbody->desc.count * (size_t)copies->desc.planes));
        if (stream->loads)
            FM_TRY(upload(nbody, copies));
    }
    return FM_OK;
}
