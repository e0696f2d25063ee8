/* Counting particles onto a grid, by scattering them. */
#ifndef FM_JOBS_PIC_DEPOSIT_H
#define FM_JOBS_PIC_DEPOSIT_H

#include "jobs/pic/particles.h"

typedef struct fm_deposit {
    int copies;
    fm_grid stack, corners, spare;
    /* At each grid point: the density of charge, 0, the share of all the particles, and the density
     * of real ones. */
    fm_grid sums;
} fm_deposit;

/* A grid for the box's cells. Its halo lets a shader look at any cell's neighbours. */
fm_status fm_box_grid_new(fm_device *device, fm_grid *grid, const int cells[2], int planes);
/* The cell that a tile's first texel stands for. */
fm_uniform fm_corner_cell(fm_tile tile);

fm_status fm_deposit_compile(fm_device *device, fm_program **scatter, fm_program **collect);

/* Call `free` even if `start` fails. */
fm_status fm_deposit_start(fm_device *device, fm_deposit *deposit, const int cells[2],
                           int64_t particles);
void fm_deposit_free(fm_device *device, fm_deposit *deposit);

/* The grid's second axis is upward . (y, vx, 1), from 0 to 1. A particle is a unit of progress. */
fm_status fm_deposit_run(fm_device *device, fm_deposit *deposit, const fm_pic_desc *desc,
                         const fm_grid *particles, const float upward[3]);

#endif
