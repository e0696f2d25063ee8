/* UNSTABLE, and not installed: what the fragmill program needs of N-body beyond the public API. */
#ifndef FM_JOBS_NBODY_UNSTABLE_H
#define FM_JOBS_NBODY_UNSTABLE_H

#include <fragmill/nbody.h>

#include "live/unstable.h"
#include "picture/image.h"

enum {
    FM_MOST_BODIES = 1 << 24
};

extern const fm_job fm_nbody_job, fm_nbody_extended_job, fm_nbody_survey_job;
fm_benchmark fm_bench_nbody;

/* Systems of total mass 1, for G = 1. The same count always gives the same bodies. The first is a
 * star cluster in equilibrium, and the second two discs on their way to a close pass. */
void fm_plummer_sphere(fm_body *bodies, size_t count);
void fm_colliding_galaxies(fm_body *bodies, size_t count, double softening);

static const double fm_model_softening = 0.1; /* unless the user gives another */

/* With the total mass. */
fm_body fm_centre_of(const fm_body *bodies, size_t count);

/* What fm_nbody_new refuses on any device. `twins` differ if two bodies are the cause. */
fm_status fm_nbody_check(const fm_nbody_desc *desc, size_t twins[2]);

/* All of the state but the bodies' numbers. Times are shares of dt. */
typedef struct fm_nbody_pace {
    int64_t steps, leaps;
    bool is_extended;
    double lag;         /* of the velocities, behind the positions */
    int64_t calm_steps; /* that may be made whole before the next survey */
    double horizon;     /* how far that will look ahead */
    bool is_careful;    /* the last step was cut into short ones */
    double done;        /* of the step under way */
    int short_steps;    /* that it has taken */
    double short_step;  /* under way, or 0 */
    int stage;          /* its leaps so far */
    double blur;        /* what rounding has done to the closest pair's orbit, as a share of it */
} fm_nbody_pace;

/* As after so many whole steps. */
fm_nbody_pace fm_steady_pace(int64_t steps, bool is_extended);
fm_nbody_pace fm_nbody_get_pace(const fm_nbody *nbody);
/* Positions and then velocities, four floats to a body; in extended precision, each list twice.
 * Loading takes on `pace` too. */
fm_status fm_nbody_move_state(fm_nbody *nbody, const fm_nbody_pace *pace,
                              const fm_state_stream *stream);

const char *fm_nbody_variant_name(const fm_nbody *nbody);
fm_status fm_nbody_watch(fm_nbody *nbody, double reach, fm_subject **subject);

/* How far from their centre of mass a picture must reach to show nearly all of them. */
double fm_bodies_reach(const fm_body *bodies, size_t count);

enum {
    FM_MOST_TRAILS = 100, /* a larger system has none, and no names */
    FM_MOST_MARKS = 512
};

/* Where a body was, from the centre of mass, and how far it was moving in a step. */
typedef struct fm_trail_mark {
    float at[2], pace[2];
} fm_trail_mark;

/* The whole run, in marks that thin out as it grows longer. */
typedef struct fm_trails {
    int64_t first_step, interval;
    size_t length;
    double unit, dt;      /* of the marks' lengths, and of a step */
    fm_trail_mark *marks; /* room for FM_MOST_MARKS rows of all the bodies; NULL for no trails */
} fm_trails;

int64_t fm_trails_next_step(const fm_trails *trails);
void fm_trails_add(fm_trails *trails, const fm_body *bodies, size_t count);

typedef struct fm_bodies_picture {
    const fm_body *bodies;
    size_t count, colour_count;
    const char *const *names; /* optional */
    const fm_trails *trails;
    const char *axis_labels[2];
    double reach, time;
} fm_bodies_picture;

/* Seen from along z. */
fm_status fm_bodies_draw(const fm_bodies_picture *picture, fm_image *image);

#endif
