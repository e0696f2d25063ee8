/* The electric field that a grid of charge makes. */
#ifndef FM_SIM_PIC_FIELD_H
#define FM_SIM_PIC_FIELD_H

#include "ops/fft/plan.h"
#include "sim/pic/desc.h"

enum {
    FM_FIELD_X, /* at each cell's four corners */
    FM_FIELD_Y,
    FM_FIELD_TOTALS /* E², the density of charge, and the share of the particles */
};

typedef struct fm_field {
    fm_fft_plan fft;
    fm_texture response, waves[2], cells[3];
} fm_field;

fm_status fm_field_compile(fm_device *device);

/* Call `free` even if `start` fails. */
fm_status fm_field_start(fm_field *field, fm_device *device, const fm_pic_desc *desc);
void fm_field_free(fm_field *field);

/* `density` is a deposit's sums. */
fm_status fm_field_solve(fm_field *field, const fm_pic_desc *desc, const fm_texture *density);

/* The field of a unit wave of charge is -i times this, along x and along y. */
void fm_field_response(const fm_pic_desc *desc, int waves_x, int waves_y, double response[2]);

#endif
