/* The bodies as a picture. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "jobs/nbody/unstable.h"
#include "picture/chart.h"

static int compare(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

double fm_bodies_reach(const fm_body *bodies, size_t count)
{
    double distances[1000];
    size_t samples = FM_MIN(count, FM_COUNT(distances));
    fm_body centre = fm_centre_of(bodies, count);
    for (size_t i = 0; i < samples; i++) {
        const double *at = bodies[(size_t)((uint64_t)i * count / samples)].position;
        distances[i] = hypot(at[0] - centre.position[0], at[1] - centre.position[1]);
    }
    qsort(distances, samples, sizeof *distances, compare);
    double most = distances[samples * 19 / 20];
    return most > 0 ? 1.4 * most : 1;
}

static void find_point(const void *user, int curve, size_t index, double point[2])
{
    const fm_body *bodies = user;
    (void)curve;
    point[0] = bodies[index].position[0];
    point[1] = bodies[index].position[1];
}

fm_status fm_bodies_draw(const fm_body *bodies, size_t count, double reach, double time,
                         fm_image *image)
{
    char caption[64];
    fm_body centre = fm_centre_of(bodies, count);
    double x = centre.position[0], y = centre.position[1];
    snprintf(caption, sizeof caption, "%zu bodies at time %.6g", count, time);
    return fm_chart_draw(
        (fm_chart){ { { "x", x - reach, x + reach }, { "y", y - reach, y + reach } },
                    .caption = caption,
                    .dots = true,
                    .count = count,
                    .find_point = find_point,
                    .user = bodies },
        image);
}
