/* The bodies, seen from along z. */
#ifndef FM_IO_NBODY_PICTURE_H
#define FM_IO_NBODY_PICTURE_H

#include "sim/nbody/units.h"

/* How far from their centre of mass a picture must reach to show nearly all of them. */
double fm_bodies_reach(const fm_body *bodies, size_t count);

fm_status fm_bodies_save_picture(const char *path, const fm_body *bodies, size_t count,
                                 double reach, double time, fm_error *error);

#endif
