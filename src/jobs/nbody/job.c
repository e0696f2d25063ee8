#include "jobs/nbody/job.h"

#include <math.h>
#include <stdlib.h>

#include "compat/os.h"

enum {
    KNOWN_BODIES = 77,
    FIRST_RUNG_BODIES = 2048
};

void fm_nbody_reference(const fm_system *desc, size_t index, double pull[4])
{
    const double *own = desc->bodies[index].position;
    pull[0] = pull[1] = pull[2] = pull[3] = 0;
    for (size_t i = 0; i < desc->count; i++) {
        const double *at = desc->bodies[i].position;
        double x = at[0] - own[0], y = at[1] - own[1], z = at[2] - own[2];
        double squared = x * x + y * y + z * z + desc->softening * desc->softening;
        if (i == index)
            continue;
        double depth = desc->g * desc->bodies[i].mass / sqrt(squared), strength = depth / squared;
        pull[0] += strength * x;
        pull[1] += strength * y;
        pull[2] += strength * z;
        pull[3] -= depth;
    }
}

/* One long step from rest, so that the forces are all that shows in the velocities. */
static fm_status compare(fm_nbody *nbody, const fm_system *before)
{
    fm_system after = *before;
    double kinetic, measured;
    after.bodies = nbody->now;
    FM_TRY(fm_nbody_advance(nbody, 1));
    FM_TRY(fm_nbody_measure(nbody, &kinetic, &measured));
    double error = 0, potential = 0, dt = before->dt;
    for (size_t i = 0; i < before->count; i++) {
        double first[4], second[4];
        fm_nbody_reference(before, i, first);
        fm_nbody_reference(&after, i, second);
        potential += after.bodies[i].mass * second[3] / 2;
        for (int axis = 0; axis < 3; axis++)
            error += fabs(after.bodies[i].position[axis] - before->bodies[i].position[axis] -
                          first[axis] * dt * dt / 2) +
                     fabs(after.bodies[i].velocity[axis] - (first[axis] + second[axis]) * dt / 2);
    }
    error = error / KNOWN_BODIES + fabs(measured / potential - 1);
    if (error < (before->extended ? 5e-13 : ldexp(128, -nbody->device->caps.mantissa_bits)))
        return FM_OK;
    return FM_FAIL(FM_E_WRONG_ANSWER, "nbody variant '%s' got a known step wrong by %.1e",
                   fm_nbody_variants[nbody->gravity.variant].name, error);
}

static fm_status check(fm_device *device, int variant)
{
    FM_TRY(fm_nbody_compile(device, variant));
    if (device->compile_only)
        return FM_OK;
    fm_body bodies[KNOWN_BODIES] = { { 0 } };
    uint64_t seed = KNOWN_BODIES;
    for (size_t i = 0; i < KNOWN_BODIES; i++) {
        bodies[i].mass = fm_random(&seed) / 2e11;
        for (int axis = 0; axis < 3; axis++)
            bodies[i].position[axis] = fm_random(&seed) / 3e9;
    }
    fm_nbody *nbody;
    const fm_system system = { KNOWN_BODIES, bodies, 1, 0.1, 0.3, variant == FM_NBODY_EXTENDED };
    fm_status status = fm_nbody_create(device, &nbody, &system, variant);
    if (status == FM_OK)
        status = compare(nbody, &system);
    fm_nbody_free(&nbody);
    return status;
}

fm_status fm_nbody_time_step(fm_nbody *nbody, double *seconds)
{
    FM_TRY(fm_batch_finish(nbody->device));
    double start = fm_os_seconds();
    FM_TRY(fm_nbody_advance(nbody, 1));
    FM_TRY(fm_batch_finish(nbody->device));
    *seconds = fm_os_seconds() - start;
    return FM_OK;
}

static fm_status time_rung(fm_device *device, int variant, int rung, double *seconds)
{
    size_t count = (size_t)FIRST_RUNG_BODIES << rung;
    fm_body *bodies = calloc(count, sizeof *bodies);
    if (!bodies)
        return FM_OUT_OF_MEMORY();
    fm_plummer_sphere(bodies, count);
    fm_nbody *nbody;
    fm_status status =
        fm_nbody_create(device, &nbody, &(fm_system){ count, bodies, 1, 0.01, 0.01 }, variant);
    if (status == FM_OK)
        status = fm_nbody_time_step(nbody, seconds);
    fm_nbody_free(&nbody);
    free(bodies);
    return status;
}

static const char *variant_name(int variant)
{
    return fm_nbody_variants[variant].name;
}

static unsigned unsuited(const fm_device *device)
{
    return 1U << (device->software ? FM_NBODY_EIGHT : FM_NBODY_DIVIDE);
}

const fm_job fm_nbody_job = { .name = "nbody",
                              .unsuited = unsuited,
                              .variant_count = FM_NBODY_EXTENDED,
                              .variant_name = variant_name,
                              .check = check,
                              .time = time_rung,
                              .rung_count = 6,
                              .first_rung_work = FIRST_RUNG_BODIES * FIRST_RUNG_BODIES };

static fm_status check_extended(fm_device *device, int variant)
{
    return check(device, FM_NBODY_EXTENDED + variant);
}

static const char *extended_name(int variant)
{
    return variant_name(FM_NBODY_EXTENDED + variant);
}

const fm_job fm_nbody_extended_job = { "nbody-extended", 1, extended_name,
                                       .check = check_extended };

/* Two bodies of G m = 1/4 are 1 apart, and pass at a speed of 1/2. */
static fm_status survey_a_pair(fm_nbody *nbody)
{
    FM_TRY(fm_gravity_start(&nbody->survey, nbody->device, FM_NBODY_SURVEY, 2, 0));
    FM_TRY(fm_gravity_sum(&nbody->survey, (fm_pair_sum){ nbody->positions, &nbody->sums, false,
                                                         nbody->velocities, 1 }));
    FM_TRY(fm_nbody_download(nbody, &nbody->sums));
    const double expected[] = { sqrt(0.5) / 4 + 0.25, 0.25 * 0.75, 0.25 };
    for (int i = 0; i < 3; i++)
        if (!(fabs((double)nbody->texels[1][i] - expected[i]) < 1e-3))
            return FM_FAIL(FM_E_WRONG_ANSWER, "nbody got a known survey wrong");
    return FM_OK;
}

static fm_status check_survey(fm_device *device, int variant)
{
    static const fm_body pair[] = { { 0.25 }, { 0.25, { 1 }, { 0, 0.5 } } };
    FM_TRY(fm_gravity_compile(device, FM_NBODY_SURVEY + variant, false, &(fm_program *){ NULL }));
    if (device->compile_only)
        return FM_OK;
    fm_nbody *nbody;
    fm_status status =
        fm_nbody_create(device, &nbody, &(fm_system){ 2, pair, 1, 0, 1 }, FM_NBODY_ONE);
    if (status == FM_OK)
        status = survey_a_pair(nbody);
    fm_nbody_free(&nbody);
    return status;
}

const fm_job fm_nbody_survey_job = { "nbody-survey", 1, fm_only_variant, .check = check_survey };

fm_status fm_nbody_choose(fm_device *device, bool extended, size_t count, int64_t steps,
                          int *variant)
{
    enum {
        FEW_BODIES = 500
    }; /* with fewer, the passes that a group adds cost more than it saves */
    *variant = FM_NBODY_EXTENDED;
    if (extended)
        return fm_check_variant(device, &fm_nbody_extended_job, 0);
    bool few = count < FEW_BODIES;
    return fm_choose_variant(device, &fm_nbody_job,
                             few ? 0 : (double)count * (double)count * (double)steps,
                             few ? ~(1U << FM_NBODY_ONE) : 0, variant);
}
