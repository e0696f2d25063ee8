/* A simulation's energy over time: in its checkpoint, as a table, and as a chart. */
#ifndef FM_IO_ENERGY_LOG_H
#define FM_IO_ENERGY_LOG_H

#include "io/checkpoint.h"
#include "sim/particles.h"

/* Row i is from step i x interval, or from `last_step` if that comes first. */
typedef struct fm_energy_log {
    int64_t interval, last_step;
    double dt;
    double bulk; /* the energy of the centre of mass, which no error touches */
    size_t count, capacity;
    fm_energy *rows;
} fm_energy_log;

fm_status fm_energy_log_add(fm_energy_log *log, fm_energy energy, fm_error *error);

/* The furthest that the total has strayed from its start, as a share of that. */
double fm_energy_drift(const fm_energy_log *log);

fm_status fm_energy_save_table(const char *path, const fm_energy_log *log, fm_error *error);

/* A field's energy spans many powers of ten, so a plasma's chart is logarithmic. */
fm_status fm_energy_save_chart(const char *path, const fm_energy_log *log, bool is_plasma,
                               fm_error *error);

/* A checkpoint of nbody or pic holds the log, and then `state_size` floats. Both calls take over
 * `physics`, and stop ahead of those floats. */
fm_status fm_energy_checkpoint_begin(fm_checkpoint_writer *writer, const char *path,
                                     const char *job, json_t *physics, const fm_run_record *record,
                                     const fm_energy_log *log, fm_error *error);
fm_status fm_energy_checkpoint_read(FILE *file, const char *job, json_t *physics,
                                    int64_t state_size, fm_run_record *record, fm_energy_log *log,
                                    fm_error *error);

#endif
