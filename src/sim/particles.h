/* What the two simulations of particles have in common. */
#ifndef FM_SIM_PARTICLES_H
#define FM_SIM_PARTICLES_H

#include "core/pass.h"

typedef struct fm_energy {
    double kinetic, potential;
} fm_energy;

/* Takes a state's numbers in turn, or with `loads` fills them in. */
typedef struct fm_state_stream {
    bool loads;
    fm_status (*move)(void *user, float *numbers, size_t count);
    void *user;
} fm_state_stream;

/* For glsl/prelude/fair.glsl. Multiples of the golden ratio spread out as evenly as any can. */
static inline fm_uniform fm_fair_rounding(const fm_device *device, int64_t step)
{
    uint64_t fraction = (uint64_t)(step + 1) * 0x9E3779B97F4A7C15U;
    return (fm_uniform){
        "rounding", { (float)(fraction >> 48) / 65536, (float)(1 - device->caps.mantissa_bits) }
    };
}

#endif
