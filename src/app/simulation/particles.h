/* What nbody and pic share beyond simulation.h: a log of their energy. Each one's run
 * starts with a particle_run. */
#ifndef FM_APP_SIMULATION_PARTICLES_H
#define FM_APP_SIMULATION_PARTICLES_H

#include "app/simulation/energy_log.h"
#include "app/simulation/simulation.h"

typedef struct particle_run particle_run;

typedef struct particle_kind {
    fm_status (*step)(particle_run *particles, int64_t steps);
    fm_status (*measure)(particle_run *particles, fm_energy *energy);

    const char *on_drift; /* advice */
    bool is_plasma;
} particle_kind;

struct particle_run {
    sim_run sim;
    const particle_kind *kind;

    fm_energy_log log;
    int64_t measured_at; /* the step, plus 1 */
    bool has_warned, drift_is_fatal;
};

/* For the job's sim_kind. */

fm_status particles_advance(sim_run *sim, int64_t steps);
fm_status particles_save_tables(sim_run *sim);

/* sim_loop, and then the last measurement, the energy's files, and its part of the report. */
fm_status particles_loop(particle_run *particles);

#endif
