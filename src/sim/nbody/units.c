#include "sim/nbody/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

fm_body fm_centre_of(const fm_body *bodies, size_t count)
{
    fm_body centre = { 0 };
    for (size_t i = 0; i < count; i++)
        centre.mass += bodies[i].mass;
    for (size_t i = 0; i < count; i++) {
        const fm_body *body = &bodies[i];
        double share = centre.mass > 0 ? body->mass / centre.mass : 1 / (double)count;
        for (int axis = 0; axis < 3; axis++) {
            centre.position[axis] += share * body->position[axis];
            centre.velocity[axis] += share * body->velocity[axis];
        }
    }
    return centre;
}

static double power_of_two_above(double number)
{
    return number > 0 ? exp2(floor(log2(number)) + 1) : 1;
}

fm_status fm_nbody_find_units(const fm_nbody_desc *desc, int max_exponent, fm_nbody_units *units,
                              fm_error *error)
{
    fm_body centre = fm_centre_of(desc->bodies, desc->count);
    double extent = desc->softening, fastest = 0;
    for (size_t i = 0; i < desc->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            extent = fmax(extent, fabs(desc->bodies[i].position[axis] - centre.position[axis]));
            fastest = fmax(fastest, fabs(desc->bodies[i].velocity[axis] - centre.velocity[axis]));
        }
    }
    if (desc->count == 1 || extent == 0) /* then no length is natural but this */
        extent = fmax(extent, cbrt(desc->g * centre.mass * desc->dt * desc->dt));
    double length = power_of_two_above(extent);
    double fall_time = length * sqrt(length / (desc->g * centre.mass));
    double time = power_of_two_above(desc->g * centre.mass > 0 ? fall_time : fabs(desc->dt)) / 2;
    *units = (fm_nbody_units){ centre, length, time };

    double limit = ldexp(1, max_exponent / 3), step = fabs(desc->dt) / time;
    if (desc->g * centre.mass > 0 && !(step < limit && step > 1 / limit))
        return FM_FAIL(
            error, FM_E_ARGUMENT,
            "a step of %g is out of all proportion to the %.3g that these bodies take to "
            "fall together. Check the units, --g and --dt",
            desc->dt, fall_time);
    if (!(fastest * time / length < limit && length < 1e150))
        return FM_FAIL(error, FM_E_ARGUMENT,
                       "speeds of %.3g and distances of %.3g are out of all proportion to the "
                       "bodies' gravity. Check the units and --g",
                       fastest, extent);
    return FM_OK;
}

fm_body fm_body_on_device(const fm_nbody_desc *desc, const fm_nbody_units *units, size_t index)
{
    fm_body body = desc->bodies[index];
    double per_speed = units->time / units->length;
    body.mass = desc->g * body.mass / units->length * per_speed * per_speed;
    for (int axis = 0; axis < 3; axis++) {
        body.position[axis] = (body.position[axis] - units->centre.position[axis]) / units->length;
        body.velocity[axis] = (body.velocity[axis] - units->centre.velocity[axis]) * per_speed;
    }
    return body;
}

typedef struct place {
    int64_t cell[3];
    size_t index;
} place;

static int compare_places(const void *left, const void *right)
{
    const place *one = left, *other = right;
    int order = memcmp(one->cell, other->cell, sizeof one->cell);
    return order ? order : (one->index > other->index) - (one->index < other->index);
}

fm_status fm_nbody_find_twins(const fm_nbody_desc *desc, const fm_nbody_units *units,
                              size_t twins[2], fm_error *error)
{
    const int finest = FM_FINEST_DISTANCE_BITS;
    if (desc->softening > ldexp(units->length, -finest))
        return FM_OK;
    place *places = calloc(desc->count, sizeof *places);
    if (!places)
        return FM_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < desc->count; i++) {
        fm_body body = fm_body_on_device(desc, units, i);
        places[i].index = i;
        for (int axis = 0; axis < 3; axis++) {
            double at = body.position[axis];
            places[i].cell[axis] = llround(ldexp(desc->extended ? at : (double)(float)at, finest));
        }
    }
    qsort(places, desc->count, sizeof *places, compare_places);
    fm_status status = FM_OK;
    for (size_t i = 1; i < desc->count && status == FM_OK; i++) {
        twins[0] = places[i - 1].index;
        twins[1] = places[i].index;
        if (memcmp(places[i - 1].cell, places[i].cell, sizeof places->cell) == 0 &&
            desc->bodies[twins[0]].mass + desc->bodies[twins[1]].mass > 0)
            status = FM_E_RANGE;
    }
    free(places);
    return status;
}
