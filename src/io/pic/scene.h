/* Plasma scenes: built in, or from JSON. See docs/plasma.md. */
#ifndef FM_IO_PIC_SCENE_H
#define FM_IO_PIC_SCENE_H

#include <jansson.h>

#include "core/error.h"
#include "sim/pic/desc.h"

#define FM_MOST_PARTICLES 100000000000

enum {
    FM_MOST_CELLS_ALONG = 16384
};

/* From the command line. 0 changes nothing; for the amplitude, NaN. */
typedef struct fm_plasma_changes {
    double k, dt, amplitude;
    int64_t particles;
    int cells[2];
} fm_plasma_changes;

typedef struct fm_plasma_scene {
    fm_pic_desc desc;
    int64_t steps; /* 0 if it names none */
} fm_plasma_scene;

fm_status fm_plasma_load(const char *name, const fm_plasma_changes *changes, fm_plasma_scene *scene,
                         fm_error *error);

/* advice.c. On success, `message` has a warning on each line. */
double fm_plasma_frequency(const fm_pic_desc *desc);
fm_status fm_plasma_judge(const fm_pic_desc *desc, fm_error *message);

/* physics.c: what a resumed run must share with the first. */
json_t *fm_plasma_physics(const fm_pic_desc *desc);

#endif
