/* N-body's checkpoint, up to the bodies' numbers. `model` is NULL for a file of bodies. */
#ifndef FM_APP_NBODY_CHECKPOINT_H
#define FM_APP_NBODY_CHECKPOINT_H

#include "app/nbody/track.h"
#include "app/simulation/energy_log.h"

/* What it holds besides the bodies and their energy. */
typedef struct nbody_progress {
    fm_nbody_pace pace;
    fm_track track;
    fm_trails trails;
} nbody_progress;

fm_status nbody_begin_checkpoint(fm_checkpoint_writer *writer, const char *path,
                                 const fm_nbody_desc *desc, const char *model, fm_run_record record,
                                 const fm_energy_log *log, const nbody_progress *progress);
/* The trails must have their room already, if they are to be kept. */
fm_status nbody_read_checkpoint(FILE *file, const fm_nbody_desc *desc, const char *model,
                                fm_run_record *record, fm_energy_log *log,
                                nbody_progress *progress);

#endif
