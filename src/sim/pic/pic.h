/* Particle-in-cell: deposit the charge, solve for the field, and push the particles. Every call
 * belongs between fm_device_enter and fm_device_leave. A cancelled one leaves the state whole. */
#ifndef FM_SIM_PIC_PIC_H
#define FM_SIM_PIC_PIC_H

#include "sim/pic/deposit.h"
#include "sim/pic/field.h"

/* After the first step, the velocities lag half a step behind. */
typedef struct fm_pic {
    fm_device *device;
    fm_pic_desc desc;
    fm_particle_tiles tiles;
    fm_deposit charge;
    fm_field field;
    bool knows_field;
    int64_t steps;
} fm_pic;

/* Totals over the box. The charge is what reached the grid. */
typedef struct fm_pic_totals {
    fm_energy energy;
    double momentum[2], charge;
} fm_pic_totals;

extern const fm_job fm_pic_job;

fm_status fm_pic_compile(fm_device *device);

/* Call `free` even if `start` fails. */
fm_status fm_pic_start(fm_pic *pic, fm_device *device, const fm_pic_desc *desc);
void fm_pic_free(fm_pic *pic);

fm_status fm_pic_advance(fm_pic *pic, int64_t steps);
fm_status fm_pic_find_field(fm_pic *pic);
fm_status fm_pic_measure(fm_pic *pic, fm_pic_totals *totals);
fm_status fm_pic_move_state(fm_pic *pic, const fm_state_stream *stream);

/* Ex, Ey and the density of charge, each as a whole grid with row 0 at the bottom. */
fm_status fm_pic_read_grids(fm_pic *pic, float *grids);

/* The density over x and vx, the latter from `speeds[0]` to `speeds[1]`. */
fm_status fm_pic_deposit_phase_space(fm_pic *pic, fm_deposit *picture, const double speeds[2]);
fm_status fm_pic_read_phase_space(fm_pic *pic, const int cells[2], const double speeds[2],
                                  float *density);

#endif
