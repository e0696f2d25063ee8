/* The bodies as a picture, with their trails. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int64_t fm_trails_next_step(const fm_trails *trails)
{
    return trails->marks ? trails->first_step + (int64_t)trails->length * trails->interval
                         : INT64_MAX;
}

void fm_trails_add(fm_trails *trails, const fm_body *bodies, size_t count)
{
    if (trails->length == FM_MOST_MARKS) {
        trails->length /= 2;
        trails->interval *= 2;
        for (size_t row = 1; row < trails->length; row++)
            memcpy(trails->marks + row * count, trails->marks + 2 * row * count,
                   count * sizeof *trails->marks);
    }
    fm_body centre = fm_centre_of(bodies, count);
    fm_trail_mark *row = trails->marks + trails->length++ * count;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            row[i].at[axis] =
                (float)((bodies[i].position[axis] - centre.position[axis]) / trails->unit);
            row[i].pace[axis] = (float)((bodies[i].velocity[axis] - centre.velocity[axis]) *
                                        trails->dt / trails->unit);
        }
    }
}

typedef struct view {
    const fm_bodies_picture *picture;
    fm_body centre;
} view;

static void find_point(const void *user, int curve, size_t index, double point[2])
{
    const fm_body *body = &((const view *)user)->picture->bodies[index];
    (void)curve;
    point[0] = body->position[0];
    point[1] = body->position[1];
}

/* A line between marks that lie far apart along an orbit would show a path that no body took. */
static bool find_trail(const void *user, size_t index, size_t along, double point[2])
{
    const view *v = user;
    const fm_trails *trails = v->picture->trails;
    const fm_trail_mark *mark = &trails->marks[along * v->picture->count + index],
                        *before = along ? mark - v->picture->count : mark;
    double chord[2], miss[2];
    for (int axis = 0; axis < 2; axis++) {
        point[axis] = v->centre.position[axis] + (double)mark->at[axis] * trails->unit;
        chord[axis] = (double)(mark->at[axis] - before->at[axis]);
        miss[axis] = chord[axis] - (double)mark->pace[axis] * (double)trails->interval;
    }
    return hypot(miss[0], miss[1]) <= 0.15 * hypot(chord[0], chord[1]);
}

fm_status fm_bodies_draw(const fm_bodies_picture *picture, fm_image *image)
{
    char caption[64];
    view v = { picture, fm_centre_of(picture->bodies, picture->count) };
    double x = v.centre.position[0], y = v.centre.position[1], reach = picture->reach;
    snprintf(caption, sizeof caption, "%zu bodies at time %.6g", picture->count, picture->time);
    return fm_chart_draw((fm_chart){ { { picture->axis_labels[0], x - reach, x + reach },
                                       { picture->axis_labels[1], y - reach, y + reach } },
                                     .caption = caption,
                                     .dots = true,
                                     .count = picture->count,
                                     .find_point = find_point,
                                     .user = &v,
                                     .colour_count = picture->colour_count,
                                     .labels = picture->names,
                                     .trail_length = picture->trails->length,
                                     .find_trail = find_trail },
                         image);
}
