/* UNSTABLE, and not installed: flows as users describe them, built in or in a JSON file, and what
 * the fragmill program needs to run, show and store them. */
#ifndef FM_JOBS_LBM_UNSTABLE_H
#define FM_JOBS_LBM_UNSTABLE_H

#include <fragmill/lbm.h>

#include "live/unstable.h"
#include "picture/image.h"

extern const fm_job fm_lbm_job, fm_teaching_job;
fm_benchmark fm_bench_lbm;

const char *fm_lbm_variant_name(const fm_lbm *lbm);

/* For each cell from the bottom row up: the populations after the collision, and their sum. */
enum {
    FM_LBM_NUMBERS_IN_A_CELL = 10
};
fm_status fm_lbm_move_state(fm_lbm *lbm, int64_t steps, const fm_state_stream *stream);

extern const char *const fm_collision_names[], *const fm_wall_names[], *const fm_side_type_names[];

/* An obstacle: a level for each cell, negative inside. */
typedef struct fm_outline {
    int width, height;
    float *levels;
    float (*shadow)[2];  /* the part of each row, from 0 to 1, that is behind something */
    bool dark_all_round; /* a picture was */
    bool thickened;      /* something thinner than a cell was made a cell thick */
    bool lost;           /* something was too small or faint to draw */
} fm_outline;

/* What the command line changes. Zero, NULL or -1 leaves it to the scene. */
typedef struct fm_scene_changes {
    double reynolds;
    double width, height;
    const char *obstacle;
    int collision, staircase;
    double smagorinsky;
    double lattice_speed, length; /* the latter in cells */
    bool ignores_gaps;            /* in choosing the lattice speed */
    /* It gives 8-bit RGBA, whose pixels are freed even after a failure. */
    fm_status (*load_picture)(void *user, const char *path, fm_image *image);
    void *user;
    const char *json; /* if not NULL, the scene itself, whose name is then only for messages */
} fm_scene_changes;

typedef struct fm_scene {
    fm_lbm_desc desc;
    fm_outline outline;   /* its levels are the desc's obstacle */
    double speed, length; /* the references, in lattice units */
    double reynolds;
    int64_t steps; /* 0: until it settles */
    bool staircase;
    bool speed_was_given; /* as a lattice speed, so its errors were asked for */
    bool slowed_for_a_gap;
    bool slowed; /* its speed was lowered to keep tau in bounds */
    bool is_painted;

    /* A cell, a step and the fluid's density in the scene's units. In lattice units they are 1, but
     * for the step of a flow that was slowed for a gap. */
    bool si;
    double dx, dt, density;
} fm_scene;

/* `name` is a built-in scene's or a file's. The caller frees the scene, also after a failure. */
fm_status fm_scene_load(const char *name, const fm_scene_changes *changes, fm_scene *scene);
void fm_scene_free(fm_scene *scene);

/* Gives the scene levels that may change. */
fm_status fm_scene_allow_painting(fm_scene *scene);

double fm_scene_tau(const fm_scene *scene);
double fm_scene_peak_speed(const fm_scene *scene);
static inline double fm_speed_unit(const fm_scene *scene)
{
    return scene->dx / scene->dt;
}

/* Refuses numbers that cannot work, and warns of those that work badly. */
fm_status fm_scene_judge(const fm_scene *scene);
/* The same for the finished flow, given its highest speed in lattice units. */
fm_status fm_scene_judge_result(const fm_scene *scene, double fastest);

/* The force on the obstacle. In lattice units. Sample i is from step (i + 1) x interval. */
typedef struct fm_force_log {
    int64_t interval;
    size_t count, capacity;
    float (*samples)[2];
} fm_force_log;

/* About twenty samples while the fluid passes the obstacle. */
int64_t fm_force_interval(const fm_scene *scene);

fm_status fm_force_log_add(fm_force_log *log, const double force[2]);

/* Factors from a lattice force to a coefficient, and to the scene's units. */
double fm_to_coefficient(const fm_scene *scene);
double fm_to_scene_force(const fm_scene *scene);

typedef struct fm_force_summary {
    double mean[2], highest[2]; /* over the periods found, or else the last force */
    int periods;
    double
        strouhal; /* 0 if the force is steady; NaN if it is too early, or too irregular, to say */
} fm_force_summary;

/* A scene under way, with what has been found so far. */
struct fm_flow {
    fm_scene scene;
    fm_lbm *lbm;
    fm_force_log forces;
    bool settled;
    double change;      /* at the last convergence test */
    int64_t painted_at; /* the last step at which the obstacle or the viscosity changed, or 0 */
};

/* The scene's own steps, or else as many as it takes for the flow to grow. */
int64_t fm_flow_last_step(const fm_scene *scene);
/* Makes up to so many steps, with force samples and convergence tests on the way. */
fm_status fm_flow_advance(fm_flow *flow, int64_t steps);
/* By way of the viscosity. The flow goes on from where it is. */
fm_status fm_flow_set_reynolds(fm_flow *flow, double reynolds);
/* Of the samples since the obstacle or the Reynolds number last changed. */
fm_force_summary fm_summarise_forces(const fm_flow *flow, const double last[2]);
fm_status fm_flow_watch(fm_flow *flow, fm_subject **subject);

/* In the scene's units. The caller frees `velocity`, also after a failure. */
typedef struct fm_flow_fields {
    size_t cells;
    float *velocity; /* the others share its memory */
    float *density, *pressure, *speed, *vorticity, *solid;
} fm_flow_fields;
fm_status fm_flow_read(const fm_flow *flow, fm_flow_fields *fields);
/* In lattice units. */
double fm_highest_speed(const fm_scene *scene, const fm_flow_fields *fields);
fm_status fm_flow_draw(const fm_flow *flow, const fm_flow_fields *fields, bool vorticity,
                       fm_image *image);

#endif
