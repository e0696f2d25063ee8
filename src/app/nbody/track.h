/* trajectories.csv, which grows as the run goes. The checkpoint knows how long it was then. */
#ifndef FM_APP_NBODY_TRACK_H
#define FM_APP_NBODY_TRACK_H

#include "app/nbody/bodies.h"
#include "app/simulation/run_folder.h"

#define FM_TRACK_NAME "trajectories.csv"

typedef struct fm_track {
    int64_t interval;  /* 0 for no file */
    int64_t next_step; /* no row comes before it */
    int64_t bytes;     /* that fm_track_secure has seen, and their CRC-32 */
    uint32_t crc;
    bool is_provisional; /* it has another name, so that a folder with no checkpoint holds no result
                          */
} fm_track;

/* Drops the rows that came after the checkpoint. */
fm_status fm_track_resume(fm_track *track, const fm_run_folder *folder);

/* The first step from `steps` on that needs rows. */
int64_t fm_track_next_step(const fm_track *track, int64_t steps);
fm_status fm_track_add(fm_track *track, const fm_run_folder *folder, const fm_body_table *table,
                       const fm_body *bodies, int64_t steps, double dt);

/* Ahead of a checkpoint, or of the results. */
fm_status fm_track_secure(fm_track *track, const fm_run_folder *folder);
void fm_track_close(const fm_track *track, const fm_run_folder *folder);

#endif
