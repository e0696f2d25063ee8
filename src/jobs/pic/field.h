/* The electric field that a grid of charge makes. */
#ifndef FM_JOBS_PIC_FIELD_H
#define FM_JOBS_PIC_FIELD_H

#include "jobs/fft/plan.h"
#include "jobs/pic/deposit.h"

enum {
    FM_FIELD_X, /* at each cell's four corners */
    FM_FIELD_Y,
    FM_FIELD_TOTALS /* E², the density of charge, and the share of the particles */
};

typedef struct fm_field {
    fm_fft_plan fft;
    fm_grid response; /* laid out as the transform is */
    fm_grid points;   /* Ex and Ey at each grid point */
    fm_grid cells;    /* with the planes above */
} fm_field;

fm_status fm_field_compile(fm_device *device);

/* Call `free` even if `start` fails. */
fm_status fm_field_start(fm_device *device, fm_field *field, const fm_pic_desc *desc);
void fm_field_free(fm_device *device, fm_field *field);

/* `density` is a deposit's sums. */
fm_status fm_field_solve(fm_device *device, fm_field *field, const fm_pic_desc *desc,
                         const fm_grid *density);

/* The field of a unit wave of charge is -i times this, along x and along y. */
void fm_field_response(const fm_pic_desc *desc, int waves_x, int waves_y, double response[2]);

#endif
