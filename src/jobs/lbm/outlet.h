/* How each outlet lets sound leave; see glsl/lbm/outlet.glsl. */
#ifndef FM_JOBS_LBM_OUTLET_H
#define FM_JOBS_LBM_OUTLET_H

#include "jobs/lbm/domain.h"

enum {
    FM_OUTLET_INTERVAL = 8 /* steps between updates */
};

typedef struct fm_outlet {
    bool absorbs;       /* or else it holds its pressure */
    fm_box plane;       /* where the wave is measured */
    double fluid_cells; /* in that plane */
    double speed;       /* of the steady stream through it */
    double ramp_steps;  /* after which that is so */
    double forgetting;
    double backflow_price; /* in density, for the square of the speed */
} fm_outlet;

fm_outlet fm_plan_outlet(const fm_domain *domain, int side);

/* For FM_WANT_SOUND, and what that measures of the steady stream alone. */
typedef struct fm_sound {
    double impedance, expected;
} fm_sound;
fm_sound fm_sound_at(const fm_outlet *outlet, int64_t steps);

#endif
