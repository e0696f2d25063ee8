/* Runs glsl/lbm/teaching.glsl on a square cavity, whose outermost cells are its walls. */
#ifndef FM_JOBS_LBM_BENCH_TEACHING_H
#define FM_JOBS_LBM_BENCH_TEACHING_H

#include "device/pass.h"

typedef struct fm_teaching_cavity {
    fm_device *device; /* NULL unless it has started */
    fm_texture state[2][3];
    fm_pass pass;
    int steps;
} fm_teaching_cavity;

fm_status fm_teaching_start(fm_teaching_cavity *cavity, fm_device *device, int side,
                            double viscosity, double lid_speed);
fm_status fm_teaching_step(fm_teaching_cavity *cavity, int steps);

/* A cell's momentum along x. */
fm_status fm_teaching_speed(fm_teaching_cavity *cavity, int x, int y, double *speed);
void fm_teaching_end(fm_teaching_cavity *cavity);

#endif
