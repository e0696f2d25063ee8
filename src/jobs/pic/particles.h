/* The particles: a grid for each species, filled row by row. Its width is a power of two. */
#ifndef FM_JOBS_PIC_PARTICLES_H
#define FM_JOBS_PIC_PARTICLES_H

#include "device/grid.h"
#include "jobs/pic/unstable.h"

/* Makes them on the device, with a quiet start. The caller frees the grids, also after a failure.
 */
fm_status fm_particles_start(fm_device *device, const fm_pic_desc *desc, fm_grid *grids);
fm_status fm_particles_move(fm_device *device, const fm_species *species, const fm_grid *grid,
                            const fm_state_stream *stream);

static inline int fm_particles_in(const fm_species *species, fm_tile tile)
{
    return (int)FM_MIN((int64_t)tile.own.width * tile.own.height,
                       species->particles - (int64_t)tile.cells[1].first * tile.own.width);
}

#endif
