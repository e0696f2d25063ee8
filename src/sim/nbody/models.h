/* Ready-made systems of total mass 1, for G = 1. The same count always gives the same bodies. */
#ifndef FM_SIM_NBODY_MODELS_H
#define FM_SIM_NBODY_MODELS_H

#include "sim/nbody/units.h"

/* A star cluster in equilibrium, whose energy is about -1/4. */
void fm_plummer_sphere(fm_body *bodies, size_t count);

/* Two discs, each around a heavy centre, on their way to a close pass. */
void fm_colliding_galaxies(fm_body *bodies, size_t count, double softening);

#endif
