#include "jobs/nbody/units.h"

#include <float.h>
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

fm_status fm_nbody_find_units(const fm_system *desc, int max_exponent, fm_nbody_units *units)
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
            FM_E_ARGUMENT,
            "a step of %g is out of all proportion to the %.3g that these bodies take to "
            "fall together. Check the units, --g and --dt",
            desc->dt, fall_time);
    if (!(fastest * time / length < limit && length < 1e150))
        return FM_FAIL(FM_E_ARGUMENT,
                       "speeds of %.3g and distances of %.3g are out of all proportion to the "
                       "bodies' gravity. Check the units and --g",
                       fastest, extent);
    return FM_OK;
}

fm_body fm_body_on_device(const fm_system *desc, const fm_nbody_units *units, size_t index)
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

/* With next to no softening, refuses two bodies that the device would see at one point. */
static fm_status find_twins(const fm_system *desc, const fm_nbody_units *units, size_t twins[2])
{
    const int finest = FM_FINEST_DISTANCE_BITS;
    if (desc->softening > ldexp(units->length, -finest))
        return FM_OK;
    place *places = calloc(desc->count, sizeof *places);
    if (!places)
        return FM_OUT_OF_MEMORY();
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
        const fm_body *one = &desc->bodies[places[i - 1].index],
                      *other = &desc->bodies[places[i].index];
        if (memcmp(places[i - 1].cell, places[i].cell, sizeof places->cell) != 0 ||
            one->mass + other->mass == 0)
            continue;
        twins[0] = places[i - 1].index;
        twins[1] = places[i].index;
        double apart = 0, least = ldexp(units->length, -finest);
        for (int axis = 0; axis < 3; axis++)
            apart = hypot(apart, one->position[axis] - other->position[axis]);
        status = FM_FAIL(FM_E_ARGUMENT,
                         "bodies %zu and %zu are %s, so their pull has no bound. Move one, or give "
                         "%sa --softening of over %.2g",
                         twins[0] + 1, twins[1] + 1,
                         apart == 0 ? "at one point" : "too close to tell apart beside the others",
                         apart > 2 * least ? "--precision extended or " : "", 1.1 * least);
    }
    free(places);
    return status;
}

fm_status fm_system_of(const fm_nbody_desc *desc, fm_system *system)
{
    *system = (fm_system){ desc->bodies.bytes / sizeof(fm_body),
                           desc->bodies.data,
                           desc->g == FM_NO_GRAVITY ? 0
                           : desc->g == 0           ? 1
                                                    : desc->g,
                           desc->softening,
                           desc->dt,
                           desc->precision == FM_PRECISION_EXTENDED };
    if (!system->bodies || desc->bodies.bytes % sizeof(fm_body) || system->count < 1 ||
        system->count > FM_MOST_BODIES)
        return FM_FAIL(FM_E_ARGUMENT, "the bodies must be an array of 1 to %d fm_body",
                       FM_MOST_BODIES);
    if (!isfinite(system->g + system->softening + system->dt) || system->g < 0 ||
        system->softening < 0 || system->dt == 0 ||
        (unsigned)desc->precision > FM_PRECISION_EXTENDED)
        return FM_FAIL(FM_E_ARGUMENT, "dt must be a number other than 0, neither g nor the "
                                      "softening negative, and the precision one that exists");
    for (size_t i = 0; i < system->count; i++) {
        const fm_body *body = &system->bodies[i];
        bool is_sound = isfinite(body->mass) && body->mass >= 0;
        for (int axis = 0; axis < 3; axis++)
            is_sound &= isfinite(body->position[axis]) && isfinite(body->velocity[axis]);
        if (!is_sound)
            return FM_FAIL(FM_E_ARGUMENT,
                           "body %zu has a negative mass, or a number that is not finite", i + 1);
    }
    return FM_OK;
}

fm_status fm_nbody_check(const fm_nbody_desc *desc, size_t twins[2])
{
    fm_system system;
    fm_nbody_units units;
    twins[0] = twins[1] = 0;
    FM_TRY(fm_system_of(desc, &system));
    FM_TRY(fm_nbody_find_units(&system, FLT_MAX_EXP - 1, &units));
    system.extended = desc->precision != FM_PRECISION_SINGLE;
    return find_twins(&system, &units, twins);
}
