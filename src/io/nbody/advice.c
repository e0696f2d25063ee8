#include "io/nbody/advice.h"

#include <float.h>
#include <math.h>

static double distance(const double one[3], const double other[3])
{
    return hypot(hypot(one[0] - other[0], one[1] - other[1]), one[2] - other[2]);
}

static void name_pair(const fm_body_table *table, const size_t pair[2], fm_error *message)
{
    fm_name_body(table, pair[0], message);
    fm_error_append(message, " and ");
    fm_name_body(table, pair[1], message);
}

fm_status fm_bodies_check(const fm_body_table *table, const fm_nbody_desc *desc, fm_error *error)
{
    fm_nbody_units units;
    size_t twins[2];
    FM_TRY(fm_nbody_find_units(desc, FLT_MAX_EXP - 1, &units, error));
    fm_status status = fm_nbody_find_twins(desc, &units, twins, error);
    if (status != FM_E_RANGE)
        return status;
    double apart = distance(desc->bodies[twins[0]].position, desc->bodies[twins[1]].position);
    double finest = ldexp(units.length, -FM_FINEST_DISTANCE_BITS);
    error->text[0] = '\0';
    name_pair(table, twins, error);
    fm_error_append(
        error,
        " are %s, so their pull has no bound. Move one, or give %sa --softening of over %.2g",
        apart == 0 ? "at one point" : "too close to tell apart beside the others",
        apart > 2 * finest ? "--precision extended or " : "", 1.1 * finest);
    return FM_E_ARGUMENT;
}

/* A position's rounding errors add up as a random walk. In a crowd, no one orbit matters. */
static double worst_blur(const fm_nbody_desc *desc, const fm_nbody_units *units, double wander,
                         size_t pair[2])
{
    enum {
        CROWD = 2000
    };
    double worst = 0;
    for (size_t i = 0; i < desc->count && desc->count <= CROWD; i++) {
        const fm_body *one = &desc->bodies[i];
        double error = wander * distance(one->position, units->centre.position);
        for (size_t j = 0; j < desc->count; j++) {
            double apart =
                hypot(distance(one->position, desc->bodies[j].position), desc->softening);
            if (j != i && desc->bodies[j].mass > 0 && error > worst * apart) {
                worst = error / apart;
                pair[0] = FM_MIN(i, j);
                pair[1] = FM_MAX(i, j);
            }
        }
    }
    return worst;
}

void fm_bodies_warn(const fm_body_table *table, const fm_nbody_desc *desc,
                    const fm_nbody_units *units, int64_t steps, int bits, fm_error *warnings)
{
    size_t pair[2] = { 0 }, massless = 0;
    double blur = worst_blur(desc, units, ldexp(sqrt((double)steps), -bits), pair);
    warnings->text[0] = '\0';
    if (blur > 0.01) {
        name_pair(table, pair, warnings);
        fm_error_append(
            warnings,
            " are so close, beside the others, that rounding may blur their distance by %.0f%%%s\n",
            100 * blur, desc->extended ? "" : "; give --precision extended");
    }
    for (size_t i = 0; i < desc->count; i++)
        massless += desc->bodies[i].mass == 0;
    if (massless > 0)
        fm_error_append(
            warnings,
            "the energy cannot show whether --dt is short enough for the %zu with no mass\n",
            massless);
}
