/* UNSTABLE, and not installed: plasma scenes, built in or from JSON, and what the fragmill program
 * needs to show and store a plasma. Here a box of one dimension has a second side of one cell and
 * size 1. */
#ifndef FM_JOBS_PIC_UNSTABLE_H
#define FM_JOBS_PIC_UNSTABLE_H

#include <fragmill/pic.h>

#include "live/unstable.h"
#include "picture/image.h"

#define FM_MOST_PARTICLES 100000000000

enum {
    FM_MOST_CELLS_ALONG = 1 << 20
};

extern const fm_job fm_pic_job;
fm_benchmark fm_bench_pic;

static inline int fm_pic_dimensions(const fm_pic_desc *desc)
{
    return desc->cells[1] > 1 ? 2 : 1;
}

static inline int fm_species_count(const fm_pic_desc *desc)
{
    int count = 0;
    while (count < FM_MAX_SPECIES && desc->species[count].particles)
        count++;
    return count;
}

static inline int64_t fm_pic_particles(const fm_pic_desc *desc)
{
    int64_t total = 0;
    for (int i = 0; i < fm_species_count(desc); i++)
        total += desc->species[i].particles;
    return total;
}

/* From the command line. 0 changes nothing; for the amplitude, NaN. */
typedef struct fm_plasma_changes {
    double k, dt, amplitude;
    int64_t particles;
    int cells[2];
    const char *json; /* if not NULL, the scene itself */
} fm_plasma_changes;

typedef struct fm_plasma_scene {
    fm_pic_desc desc;
    int64_t steps; /* 0 if it names none */
} fm_plasma_scene;

fm_status fm_plasma_load(const char *name, const fm_plasma_changes *changes,
                         fm_plasma_scene *scene);

double fm_plasma_frequency(const fm_pic_desc *desc);
/* The first refuses what cannot work. The second also warns of what works badly. */
fm_status fm_pic_check(const fm_pic_desc *desc);
fm_status fm_plasma_judge(const fm_pic_desc *desc);

/* For each particle of each species: x and y as shares of the box, vx and vy. */
fm_status fm_pic_move_state(fm_pic *pic, int64_t steps, const fm_state_stream *stream);

fm_status fm_pic_draw_phase_space(fm_pic *pic, fm_image *image);
/* `field` is as fm_pic_read gives it. */
fm_status fm_pic_draw_field(const fm_pic *pic, const float *field, fm_image *image);
fm_status fm_pic_watch(fm_pic *pic, fm_subject **subject);

#endif
