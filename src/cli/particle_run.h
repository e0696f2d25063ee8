/* What nbody and pic share beyond simulation.h: a log of their energy, and a state that is a plain
 * list of floats. Each one's run starts with a particle_run. */
#ifndef FM_CLI_PARTICLE_RUN_H
#define FM_CLI_PARTICLE_RUN_H

#include "cli/simulation.h"
#include "io/energy_log.h"

typedef struct particle_run particle_run;

/* All but the first are called with the device entered, and fail with its error. */
typedef struct particle_kind {
    json_t *(*physics)(const particle_run *particles);
    fm_status (*step)(particle_run *particles, int64_t steps);
    fm_status (*measure)(particle_run *particles, fm_energy *energy);
    fm_status (*move_state)(particle_run *particles, const fm_state_stream *stream);
    const char *on_drift; /* advice */
    bool is_plasma;
} particle_kind;

struct particle_run {
    sim_run sim;
    const particle_kind *kind;
    int64_t *steps; /* the simulation's own count */
    int64_t state_size;
    fm_energy_log log;
    int64_t measured_at; /* the step, plus 1 */
    bool has_warned;
};

/* For the job's sim_kind. */
fm_status particles_read_checkpoint(sim_run *sim);
fm_status particles_load_checkpoint(sim_run *sim);
fm_status particles_save_checkpoint(sim_run *sim, const char *path);
fm_status particles_advance(sim_run *sim, int64_t steps);
fm_status particles_save_tables(sim_run *sim);

/* sim_loop, and then the last measurement, the energy's files, and its part of the report. */
fm_status particles_loop(particle_run *particles, const char *variant);

#endif
