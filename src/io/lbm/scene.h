/* A flow as users describe it, built in or in a JSON file, turned into lattice units. */
#ifndef FM_IO_LBM_SCENE_H
#define FM_IO_LBM_SCENE_H

#include "io/json_reader.h"
#include "io/lbm/outline.h"
#include "sim/lbm/geometry.h"

extern const char *const fm_collision_names[], *const fm_wall_names[], *const fm_side_type_names[];

/* What the command line changes. Zero, NULL or -1 leaves it to the scene. */
typedef struct fm_scene_changes {
    double reynolds;
    int width, height;
    const char *obstacle;
    int collision, staircase;
    double smagorinsky;
    double lattice_speed, length; /* the latter in cells */
} fm_scene_changes;

typedef struct fm_scene {
    fm_lbm_desc desc;
    fm_outline outline;   /* its levels are the desc's obstacle */
    double speed, length; /* the references, in lattice units */
    double reynolds;
    int64_t steps; /* 0: until it settles */
    bool staircase;
    bool slowed;        /* its speed was lowered to keep tau in bounds */
    char unpainted[80]; /* words for the scene's own obstacle, once that has been painted on */

    /* A cell, a step and the fluid's density in the scene's units; all 1 unless those are SI. */
    bool si;
    double dx, dt, density;
} fm_scene;

/* `name` is a built-in scene's or a file's. The caller frees the scene, also after a failure. */
fm_status fm_scene_load(const char *name, const fm_scene_changes *changes, fm_scene *scene,
                        fm_error *error);
void fm_scene_free(fm_scene *scene);

static inline bool fm_scene_is_painted(const fm_scene *scene)
{
    return scene->unpainted[0] != '\0';
}

/* obstacles.c: draws the scene's "obstacles", whose pictures lie beside the file `name`. */
fm_status fm_scene_draw_obstacles(const fm_json_place *root, const char *name,
                                  double cells_per_unit, fm_outline *outline);

/* advice.c: what the lattice numbers mean for a run. */
double fm_scene_tau(const fm_scene *scene);
double fm_scene_peak_speed(const fm_scene *scene);

/* Refuses numbers that cannot work. On success, `message` has a line for each warning. */
fm_status fm_scene_judge(const fm_scene *scene, fm_error *message);

/* The same warnings for the finished flow, given its highest speed in lattice units. */
void fm_scene_judge_result(const fm_scene *scene, double fastest, fm_error *message);

#endif
