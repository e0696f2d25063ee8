/* Ready-made systems. */

#include <math.h>

#include "jobs/nbody/unstable.h"

static double uniform(uint64_t *seed)
{
    return (fm_random(seed) + 0.5) * 0x1p-32;
}

static void point_anywhere(double length, uint64_t *seed, double vector[3])
{
    double z = 2 * uniform(seed) - 1, angle = 2 * M_PI * uniform(seed);
    vector[0] = length * sqrt(1 - z * z) * cos(angle);
    vector[1] = length * sqrt(1 - z * z) * sin(angle);
    vector[2] = length * z;
}

/* The method of Aarseth, Hénon and Wielen. The outermost thousandth of the mass is left out. */
void fm_plummer_sphere(fm_body *bodies, size_t count)
{
    const double scale = 3 * M_PI / 16;
    uint64_t seed = 1;
    double drift[3] = { 0 };
    for (size_t i = 0; i < count; i++) {
        double radius = 1 / sqrt(pow(0.999 * uniform(&seed), -2.0 / 3) - 1), of_escape;
        do
            of_escape = uniform(&seed);
        while (0.1 * uniform(&seed) > of_escape * of_escape * pow(1 - of_escape * of_escape, 3.5));
        bodies[i].mass = 1 / (double)count;
        point_anywhere(scale * radius, &seed, bodies[i].position);
        point_anywhere(of_escape * sqrt(2 / scale / hypot(1, radius)), &seed, bodies[i].velocity);
        for (int axis = 0; axis < 3; axis++)
            drift[axis] += bodies[i].mass * bodies[i].velocity[axis];
    }
    for (size_t i = 0; i < 3 * count; i++)
        bodies[i / 3].velocity[i % 3] -= drift[i % 3];
}

void fm_colliding_galaxies(fm_body *bodies, size_t count, double softening)
{
    const double inner = 0.2, outer = 1, disc_mass = 0.03, centre_mass = 0.5 - disc_mass;
    const double tilts[] = { 0.2, 0.9 };
    const fm_body centre = { centre_mass, { -2, -0.9, 0 }, { 0.25, -0.02, 0 } };
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        size_t galaxy = i % 2, stars = (count - galaxy - 1) / 2;
        fm_body body = { centre_mass + (stars ? 0 : disc_mass) };
        if (i >= 2) {
            double within = uniform(&seed), angle = 2 * M_PI * uniform(&seed);
            double r = inner + (outer - inner) * within, tilt = tilts[galaxy];
            double speed =
                r * sqrt((centre_mass + disc_mass * within) / pow(hypot(r, softening), 3));
            double x = cos(angle), y = sin(angle);
            body = (fm_body){ disc_mass / (double)stars,
                              { r * x, r * y * cos(tilt), r * y * sin(tilt) },
                              { -speed * y, speed * x * cos(tilt), speed * x * sin(tilt) } };
        }
        for (int axis = 0; axis < 3; axis++) {
            body.position[axis] += (galaxy ? -1 : 1) * centre.position[axis];
            body.velocity[axis] += (galaxy ? -1 : 1) * centre.velocity[axis];
        }
        bodies[i] = body;
    }
}
