/* What the arithmetic cannot do for a table of bodies. */
#ifndef FM_IO_NBODY_ADVICE_H
#define FM_IO_NBODY_ADVICE_H

#include "io/nbody/bodies.h"

/* Refuses units out of all proportion, and bodies that the device would see at one point. */
fm_status fm_bodies_check(const fm_body_table *table, const fm_nbody_desc *desc, fm_error *error);

/* A warning on each line, for so many steps with so many significant bits. */
void fm_bodies_warn(const fm_body_table *table, const fm_nbody_desc *desc,
                    const fm_nbody_units *units, int64_t steps, int bits, fm_error *warnings);

#endif
