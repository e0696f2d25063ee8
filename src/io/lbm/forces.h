/* The force on the obstacle over time, and what it says about the flow. */
#ifndef FM_IO_LBM_FORCES_H
#define FM_IO_LBM_FORCES_H

#include "io/lbm/scene.h"

/* In lattice units. Sample i is from step (i + 1) x interval. */
typedef struct fm_force_log {
    int64_t interval;
    size_t count, capacity;
    float (*samples)[2];
} fm_force_log;

/* About twenty samples while the fluid passes the obstacle. */
int64_t fm_force_interval(const fm_scene *scene);

fm_status fm_force_log_add(fm_force_log *log, const double force[2], fm_error *error);
fm_status fm_force_log_save(const char *path, const fm_force_log *log, const fm_scene *scene,
                            fm_error *error);

/* Factors from a lattice force to a coefficient, and to the scene's units. */
double fm_to_coefficient(const fm_scene *scene);
double fm_to_scene_force(const fm_scene *scene);

typedef struct fm_force_summary {
    double mean[2], highest[2]; /* over the periods found, or else the last force */
    int periods;
    double
        strouhal; /* 0 if the force is steady; NaN if it is too early, or too irregular, to say */
} fm_force_summary;

fm_force_summary fm_summarise_forces(const fm_force_log *log, const fm_scene *scene,
                                     const double last[2], bool settled);

#endif
