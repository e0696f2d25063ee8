/* Counting particles onto a grid, by scattering them. */
#ifndef FM_SIM_PIC_DEPOSIT_H
#define FM_SIM_PIC_DEPOSIT_H

#include "sim/pic/tiles.h"

typedef struct fm_deposit {
    fm_device *device;
    int copies;
    fm_texture stack, corners, spare;

    /* At each grid point: the density of charge, 0, the share of all the particles, and the density
     * of real ones. */
    fm_texture sums;
} fm_deposit;

fm_status fm_deposit_compile(fm_device *device, fm_program **scatter, fm_program **collect);

/* Call `free` even if `start` fails. */
fm_status fm_deposit_start(fm_deposit *deposit, fm_device *device, const int cells[2],
                           int64_t particles);
void fm_deposit_free(fm_deposit *deposit);

/* The grid's second axis is upward . (y, vx, 1), from 0 to 1. A particle is a unit of progress. */
fm_status fm_deposit_run(fm_deposit *deposit, const fm_pic_desc *desc,
                         const fm_particle_tiles *tiles, const float upward[3]);

#endif
