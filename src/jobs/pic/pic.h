/* Particle-in-cell: deposit the charge, solve for the field, and push the particles. Every call
 * belongs between fm_device_enter and fm_device_leave. A cancelled one leaves the state whole. */
#ifndef FM_JOBS_PIC_PIC_H
#define FM_JOBS_PIC_PIC_H

#include "jobs/pic/field.h"

/* After the first step, the velocities lag half a step behind. */
struct fm_pic {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_pic_desc desc;
    fm_grid particles[FM_MAX_SPECIES];
    fm_deposit charge;
    fm_field field;
    bool knows_field;
    int64_t steps;
};

/* step.c. Call `free` even if `create` fails. */
fm_status fm_pic_compile(fm_device *device);
fm_status fm_pic_create(fm_device *device, fm_pic **pic, const fm_pic_desc *desc);
void fm_pic_free(fm_pic **pic);

fm_status fm_pic_advance(fm_pic *pic, int64_t steps);
fm_status fm_pic_find_field(fm_pic *pic);
fm_status fm_pic_measure(fm_pic *pic, fm_pic_totals *totals);
fm_status fm_pic_read_channel(fm_pic *pic, const fm_grid *grid, int plane, int channel,
                              float *values);

/* pictures.c: the density over x and vx, the latter up to fm_plasma_fastest_shown either way. It
 * starts `picture` if that is zeroed, and the caller frees it. */
double fm_plasma_fastest_shown(const fm_pic_desc *desc);
fm_status fm_pic_deposit_phase_space(fm_pic *pic, fm_deposit *picture);

#endif
