/* Pictures of a plasma. Both fail with the device's error, and need the device entered. */
#ifndef FM_IO_PIC_PICTURES_H
#define FM_IO_PIC_PICTURES_H

#include "sim/pic/pic.h"

fm_status fm_plasma_save_phase_space(const char *path, fm_pic *pic);

/* `field` is Ex over the grid, and then Ey. It draws Ex, unless Ey is much the stronger. */
fm_status fm_plasma_save_field(const char *path, const fm_pic *pic, const float *field);

/* Phase space is shown up to this speed, on a square of so many cells. */
double fm_plasma_fastest_shown(const fm_pic_desc *desc);
int fm_plasma_phase_space_side(const fm_pic *pic);

#endif
