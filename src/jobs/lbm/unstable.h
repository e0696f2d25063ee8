/* UNSTABLE, and not installed: flows as users describe them, built in or in a JSON file, and what
 * the fragmill program needs to run, show and store them. */
#ifndef FM_JOBS_LBM_UNSTABLE_H
#define FM_JOBS_LBM_UNSTABLE_H

#include "jobs/lbm/domain.h"
#include "live/unstable.h"
#include "picture/image.h"

/* ---- The lattice ---- */

extern const fm_job fm_lbm_job, fm_lbm_3d_job, fm_vortices_job, fm_teaching_job;
const fm_job *fm_lbm_job_for(const fm_domain *domain);
fm_benchmark fm_bench_lbm;

/* Refuses a grid that no variant can run here. One that is too large gets the largest that fits. */
fm_status fm_lbm_check_fits(const fm_device *device, const fm_domain *domain);
/* As fm_lbm_new, for a domain that has been checked. */
fm_status fm_lbm_start(fm_device *device, fm_lbm **lbm, const fm_domain *domain);
const char *fm_lbm_variant_name(const fm_lbm *lbm);

/* As fm_lbm_read, for the cells in a box, and with the density less 1. */
fm_status fm_lbm_look(fm_lbm *lbm, fm_box box, float *velocity, float *density);

enum {
    FM_LOADS = 6, /* on the obstacle: the force, and then its moment */
    FM_OUTLET_NUMBERS = 13
};
/* With no point to take it about, the moment is left out. */
fm_status fm_lbm_loads(fm_lbm *lbm, const double about[3], double loads[FM_LOADS]);

/* For each cell from the first: the populations after the collision, and their sum. Then what the
 * outlets remember; without that, they start afresh. */
fm_status fm_lbm_move_state(fm_lbm *lbm, int64_t steps, const fm_state_stream *stream,
                            bool with_outlets);

/* ---- Scenes ---- */

extern const char *const fm_collision_names[], *const fm_wall_names[], *const fm_side_type_names[],
                                                                           *const fm_up_names[];

typedef enum fm_file_kind {
    FM_PICTURE_FILE,
    FM_STL_FILE,
    FM_AEROFOIL_FILE
} fm_file_kind;
fm_file_kind fm_kind_of_file(const char *path);

/* What a scene needs of the program that loads it. */
typedef struct fm_scene_host {
    /* It gives 8-bit RGBA, whose pixels are freed even after a failure. */
    fm_status (*load_picture)(void *user, const char *path, fm_image *image);
    fm_status (*will_read)(void *user, const char *path);         /* optional */
    fm_status (*check_fits)(void *user, const fm_domain *domain); /* optional */
    void *user;
} fm_scene_host;

/* What the command line changes. Zero or NULL leaves it to the scene. */
typedef struct fm_scene_changes {
    double size[3], reynolds, lattice_speed;
    double length, area; /* in cells */
    bool half_storage, has_collision, has_walls, has_smagorinsky;
    int collision, staircase;
    double smagorinsky;

    /* In place of the scene's obstacles: a file, a body's triangles, or a share for each cell. */
    const char *obstacle;
    fm_span triangles, shares;
    fm_span bytes; /* if not empty, the file's contents */
    int up;        /* among fm_up_names */
    double yaw;
    bool has_angle;
    double angle;

    /* Of a run that is resumed. They count where the choice is ours. */
    double earlier_speed;
    const char *earlier_collision;

    const char *json; /* if not NULL, the scene itself, whose name is then only for messages */
    fm_scene_host host;
} fm_scene_changes;

/* What drawing the obstacle has shown. Lengths are in cells. */
typedef struct fm_obstacle {
    double height;       /* of the tallest body */
    double frontal;      /* the area that it hides; in two dimensions, the length */
    double blocked;      /* the same at its angle, where all else here is at angle 0 */
    double chord, span;  /* of an aerofoil from a file, or a mesh that is taken as a wing */
    double centre[3];    /* of the first shape, for the moment */
    bool turns;          /* by the changes' angle */
    bool is_half;        /* of a body, whose other half is beyond a side that slips */
    bool dark_all_round; /* a picture was */
    bool thickened;      /* ink thinner than a cell was made a cell thick */
    bool lost;           /* something was too small or faint to draw */
    size_t close_calls;  /* cells that another rule for thin parts could make solid or fluid */

    /* Of the last mesh. */
    size_t triangles;
    int holes_closed, holes_left, up;
    double scale, size[3];
} fm_obstacle;

typedef struct fm_scene {
    fm_domain domain;
    fm_obstacle obstacle;
    double speed, length,
        area; /* the references, in lattice units; the last has a depth of 1 in a plane */
    double reynolds, angle;
    double pore_size; /* of a driven or creeping flow, or else 0 */
    int64_t steps;    /* 0: until it settles */
    bool staircase;
    bool speed_was_given;  /* as a lattice speed, so its errors were asked for */
    bool speed_is_a_guess; /* of ours; the results refer to the mean speed that comes about */
    bool length_was_given; /* in cells, so a larger grid does not change it */
    bool slowed_for_a_gap;
    bool slowed; /* its speed was lowered to keep tau in bounds */
    bool is_painted;

    /* A cell, a step and the fluid's density in the scene's units. In lattice units they are 1, but
     * for the step of a flow that was slowed for a gap. */
    bool si;
    double dx, dt, density;
    fm_scene_host host;
} fm_scene;

/* `name` is a built-in scene's or a file's. The caller frees the scene, also after a failure. */
fm_status fm_scene_load(const char *name, const fm_scene_changes *changes, fm_scene *scene);
void fm_scene_free(fm_scene *scene);

/* Gives the scene levels that may change. They alone then hold its obstacle. */
fm_status fm_scene_allow_painting(fm_scene *scene);

double fm_scene_tau(const fm_scene *scene);
double fm_scene_peak_speed(const fm_scene *scene);
double fm_scene_blockage(const fm_scene *scene);
static inline double fm_speed_unit(const fm_scene *scene)
{
    return scene->dx / scene->dt;
}
static inline double fm_pressure_unit(const fm_scene *scene)
{
    return scene->density * fm_speed_unit(scene) * fm_speed_unit(scene);
}

/* Refuses numbers that cannot work, and warns of those that work badly. */
fm_status fm_scene_judge(const fm_scene *scene);
/* The same for the finished flow, given its highest speed in lattice units. */
fm_status fm_scene_judge_result(const fm_scene *scene, double fastest);

/* ---- A scene under way ---- */

/* Rows of numbers in lattice units. Row i is from step (first + i + 1) x the flow's interval. */
typedef struct fm_trace {
    size_t width, first, count, capacity;
    float *numbers;
} fm_trace;

fm_status fm_trace_add(fm_trace *trace, const double *row);
static inline const float *fm_trace_row(const fm_trace *trace, size_t row)
{
    return trace->numbers + row * trace->width;
}

enum {
    FM_MOST_PROBES = 64,
    FM_PROBE_NUMBERS = 4 /* the velocity and the pressure */
};

struct fm_flow {
    fm_scene scene;
    fm_lbm *lbm;
    int64_t interval; /* between samples */
    fm_trace loads, readings;
    double probes[FM_MOST_PROBES][3]; /* in cells */
    int probe_count;
    bool settled;
    double change;      /* at the last convergence test */
    double speed;       /* to which the results refer, in lattice units */
    int64_t painted_at; /* the last step at which the obstacle or the viscosity changed, or 0 */
};

/* Loads its scene, and leaves the lattice to the caller. Call `free` even if that fails. */
fm_status fm_flow_load(const char *name, const fm_scene_changes *changes, fm_flow *flow);
void fm_flow_free(fm_flow *flow);

/* At a point in the scene's units. */
fm_status fm_flow_add_probe(fm_flow *flow, const double point[3]);

/* The scene's own steps, or else as many as it takes for the flow to grow. */
int64_t fm_flow_last_step(const fm_scene *scene);
/* Makes up to so many steps, with samples and convergence tests on the way. */
fm_status fm_flow_advance(fm_flow *flow, int64_t steps);
/* By way of the viscosity. The flow goes on from where it is. */
fm_status fm_flow_set_reynolds(fm_flow *flow, double reynolds);
fm_status fm_flow_watch(fm_flow *flow, fm_subject **subject);

/* Factors from one of the loads to its coefficient, and to the scene's units. */
double fm_to_coefficient(const fm_flow *flow, int load);
double fm_to_scene_load(const fm_scene *scene, int load);

typedef struct fm_load_summary {
    double mean[FM_LOADS], highest[FM_LOADS]; /* over the periods found, or else the latest */
    double uncertainty[FM_LOADS];             /* the mean's standard error; NaN if unknown */
    int periods;
    double strouhal; /* 0 if the force is steady; NaN if it is too early or too irregular to say */
} fm_load_summary;

/* Of the samples since the obstacle or the Reynolds number last changed. */
fm_status fm_summarise_loads(const fm_flow *flow, fm_load_summary *summary);

/* In the scene's units. The caller frees `velocity`, also after a failure. */
typedef struct fm_flow_fields {
    size_t cells;
    float *velocity; /* the others share its memory */
    float *density, *pressure, *speed, *vorticity, *solid;
} fm_flow_fields;
/* It also puts the flow's real speed in place of a guess. */
fm_status fm_flow_read(fm_flow *flow, fm_flow_fields *fields);
/* In lattice units. */
double fm_highest_speed(const fm_scene *scene, const fm_flow_fields *fields);

/* False unless the flow is driven through something. */
bool fm_measure_medium(const fm_scene *scene, const fm_flow_fields *fields, fm_flow_medium *medium);

/* ---- Pictures ---- */

typedef enum fm_flow_picture {
    FM_SHOW_SPEED,
    FM_SHOW_VORTICITY,
    FM_SHOW_PRESSURE,
    FM_SHOW_STREAMLINES,
    FM_SHOW_VORTICES, /* in three dimensions */
    FM_FLOW_PICTURES
} fm_flow_picture;

typedef struct fm_picture_options {
    int axis, index;                    /* of the slice */
    double orbit[2];                    /* the camera's degrees round from the front, and up */
    double ranges[FM_FLOW_PICTURES][2]; /* of the colours, unless their ends are equal */
    bool is_frame;                      /* then the scene sets the scale, and otherwise the data */
} fm_picture_options;

bool fm_can_show_vortices(const fm_flow *flow);

/* Through the obstacle, and across z. */
fm_picture_options fm_usual_pictures(const fm_scene *scene);
fm_status fm_flow_draw(fm_flow *flow, fm_flow_picture picture, const fm_picture_options *options,
                       fm_image *image);

#endif
