/* A simulation's energy over time: in its checkpoint, as a table, and as a chart. */
#ifndef FM_APP_SIMULATION_ENERGY_LOG_H
#define FM_APP_SIMULATION_ENERGY_LOG_H

#include "app/files/checkpoint.h"

typedef struct fm_energy {
    double kinetic, potential;
} fm_energy;

/* Row i is from step i x interval, or from `last_step` if that comes first. */
typedef struct fm_energy_log {
    int64_t interval, last_step;
    double dt;
    double bulk; /* the energy of the centre of mass, which no error touches */
    size_t count, capacity;
    fm_energy *rows;
} fm_energy_log;

fm_status fm_energy_log_add(fm_energy_log *log, fm_energy energy);

/* The furthest that the total has strayed from its start, as a share of that. */
double fm_energy_drift(const fm_energy_log *log);

fm_status fm_energy_save_table(const char *path, const fm_energy_log *log);

/* A field's energy spans many powers of ten, so a plasma's chart is logarithmic. */
fm_status fm_energy_save_chart(const char *path, const fm_energy_log *log, bool is_plasma);

/* A checkpoint of nbody or pic holds the log, and then `state_size` floats. Both calls stop ahead
 * of those, and the first takes over `header`. */
fm_status fm_energy_checkpoint_begin(fm_checkpoint_writer *writer, const char *path,
                                     const char *job, const fm_run_record *record,
                                     const fm_energy_log *log, json_t *header);
fm_status fm_energy_log_read(FILE *file, json_t *header, int64_t steps, int64_t state_size,
                             fm_energy_log *log);

#endif
