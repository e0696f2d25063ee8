#include "sim/nbody/job.h"

#include <math.h>
#include <stdlib.h>

#include "compat/os.h"
#include "sim/nbody/models.h"

enum {
    KNOWN_BODIES = 77,
    FIRST_RUNG_BODIES = 2048
};

void fm_nbody_reference(const fm_nbody_desc *desc, size_t index, double pull[4])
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
static fm_status compare(fm_nbody *nbody)
{
    const fm_nbody_desc *before = &nbody->desc;
    fm_nbody_desc after = *before;
    fm_energy energy;
    after.bodies = nbody->now;
    FM_TRY(fm_nbody_advance(nbody, 1));
    FM_TRY(fm_nbody_measure(nbody, &energy));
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
    error = error / KNOWN_BODIES + fabs(energy.potential / potential - 1);
    if (error < (before->extended ? 5e-13 : ldexp(128, -nbody->device->caps.mantissa_bits)))
        return FM_OK;
    return FM_FAIL(&nbody->device->error, FM_E_WRONG_ANSWER,
                   "nbody variant '%s' got a known step wrong by %.1e",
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
    fm_nbody nbody;
    fm_status status = fm_nbody_start(
        &nbody, device,
        &(fm_nbody_desc){ KNOWN_BODIES, bodies, 1, 0.1, 0.3, variant == FM_NBODY_EXTENDED },
        variant);
    if (status == FM_OK)
        status = compare(&nbody);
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
        return FM_OUT_OF_MEMORY(&device->error);
    fm_plummer_sphere(bodies, count);
    fm_nbody nbody;
    fm_status status =
        fm_nbody_start(&nbody, device, &(fm_nbody_desc){ count, bodies, 1, 0.01, 0.01 }, variant);
    if (status == FM_OK)
        status = fm_nbody_time_step(&nbody, seconds);
    fm_nbody_free(&nbody);
    free(bodies);
    return status == FM_E_UNSUPPORTED ? FM_E_DEVICE_MEMORY : status; /* it outgrew a texture */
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

fm_status fm_nbody_choose(fm_device *device, const fm_nbody_desc *desc, int64_t steps,
                          const char *name, bool binding, int *variant)
{
    enum {
        FEW_BODIES = 500
    }; /* with fewer, the passes that a group adds cost more than it saves */
    const fm_job *job = desc->extended ? &fm_nbody_extended_job : &fm_nbody_job;
    if (desc->extended)
        FM_TRY(fm_check_extended(device, false));
    *variant = name ? fm_find_variant(job, name) : -1;
    if (binding || (*variant >= 0 && fm_check_variant(device, job, *variant) == FM_OK))
        FM_TRY(fm_force_variant(device, job, name));
    bool few = desc->count < FEW_BODIES;
    double pairs = (double)desc->count * (double)desc->count * (double)steps;
    fm_status status =
        fm_choose_variant(device, job, few ? 0 : pairs, few ? ~(1U << FM_NBODY_ONE) : 0, variant);
    *variant += desc->extended ? FM_NBODY_EXTENDED : 0;
    return status;
}
